# SPDX-License-Identifier: Apache-2.0
"""The testbench of `nc_unpair`."""

from dataclasses import dataclass
from math import isqrt
from pathlib import Path

from neurocores.fixed import Format
from neurocores.resnn import pair, unpair
from neurocores.resnn.build import UnpairBuild
from neurocores.resnn.pairing import operand_bits
from neurocores.rtl import RTL_DIR
from neurocores_tb.env import (
    Bench,
    BenchTest,
    Bin,
    Configuration,
    Frame,
    Point,
    Prediction,
    ReplayTest,
    Stream,
    Toplevel,
    Wave,
    WaveGroup,
    expect,
)
from neurocores_tb.resnn.reference import read_pairs

_TAGS = 16


@dataclass(frozen=True)
class Pair:
    x: int
    y: int
    z: int
    width: int

    def near_square(self, offset: int) -> bool:
        return self.z > 2 and isqrt(self.z - offset) ** 2 == self.z - offset


def _wide(build: UnpairBuild) -> bool:
    return build.width > 1


PAIRING = Point(
    "pairing",
    "The word and the two integers in it",
    (
        Bin("x > 0, y > 0", lambda p: p.x > 0 and p.y > 0, _wide),
        Bin("x > 0, y < 0", lambda p: p.x > 0 > p.y, _wide),
        Bin("x < 0, y > 0", lambda p: p.x < 0 < p.y, _wide),
        Bin("x < 0, y < 0", lambda p: p.x < 0 and p.y < 0),
        Bin("x = 0", lambda p: p.x == 0 != p.y),
        Bin("y = 0", lambda p: p.y == 0 != p.x),
        Bin("z = 0", lambda p: p.z == 0),
        Bin("x = y", lambda p: p.x == p.y != 0),
        Bin("x = y + 1", lambda p: p.x == p.y + 1),
        Bin("x = y - 1", lambda p: p.x == p.y - 1),
        Bin("z a square", lambda p: p.near_square(0), _wide),
        Bin("z a square + 1", lambda p: p.near_square(1), _wide),
        Bin("z a square - 1", lambda p: p.near_square(-1)),
        Bin("the widest word", lambda p: p.z == 4**p.width - 1),
    ),
)


class UnpairBench(Bench[UnpairBuild, None]):
    source = Stream("in_", ("word", "tag"), last=None)
    sink = Stream("out_", ("x", "y", "tag"), signed=("x", "y"), last=None)
    burst = 200

    @property
    def latency(self) -> int:
        return self.build.width + 1

    def frames(self, words: list[int]) -> list[Frame]:
        return [((word, self.draw(0, _TAGS - 1)),) for word in words]

    def random_frames(self, count: int) -> list[Frame]:
        bits = 2 * self.build.width
        words = [
            int.from_bytes(self.rng.bytes(8)) >> (64 - self.draw(1, bits)) for _ in range(count)
        ]
        return self.frames(words)

    def predict(self, frame: Frame) -> Prediction:
        ((word, tag),) = frame
        x, y = unpair(word)
        return Prediction(((x, y, tag),), 1, [(PAIRING, Pair(x, y, word, self.build.width))])


class Corners(BenchTest):
    """All pairs of small and extreme values, and the words around a square of each size."""

    bench: UnpairBench

    async def stimulus(self) -> None:
        width = self.bench.build.width
        form = Format(width)
        edges = {*range(-3, 4), form.min, form.min + 1, form.max - 1, form.max}
        values = sorted(value for value in edges if form.min <= value <= form.max)
        words = [pair(x, y) for x in values for y in values]
        for bits in range(1, width + 1):
            low = 2 ** (bits - 1)
            for root in (low, self.bench.draw(low, 2 * low - 1), 2 * low - 1):
                words += [root * root + rest for rest in (-1, 0, 1, root - 1, root, 2 * root)]
        await self.env.run(self.bench.frames(words))


class ReplayPairs(ReplayTest):
    """pairing.csv: each z gives exactly its x and y."""

    bench: UnpairBench
    sizes = ("WIDTH",)

    @classmethod
    def fit(cls, folder: Path) -> UnpairBuild:
        return UnpairBuild(width=max(1, *(operand_bits(case.z) for case in read_pairs(folder))))

    async def stimulus(self) -> None:
        cases = read_pairs(self.folder)
        results = await self.env.run(self.bench.frames([case.z for case in cases]))
        for case, ((x, y, _),) in zip(cases, results, strict=True):
            expect(f"pairing.csv, line {case.line}, z = {case.z}", (x, y), (case.x, case.y))


WAVES = WaveGroup(
    "unpair",
    (
        Wave("in_valid"),
        Wave("in_ready"),
        Wave("in_word"),
        Wave("root"),
        Wave("rest"),
        Wave("out_valid"),
        Wave("out_ready"),
        Wave("out_x", "signed"),
        Wave("out_y", "signed"),
    ),
)

NC_UNPAIR = Toplevel(
    name="nc_unpair",
    summary="integer square root, unpairing and sign unfolding",
    folder=Path(__file__).parent,
    rtl_dir=RTL_DIR,
    sources=("resnn/nc_resnn.core",),
    build=UnpairBuild(),
    matrix=tuple(Configuration(UnpairBuild(width=width)) for width in (1, 5, 32)),
    bench=UnpairBench,
    tests=(Corners,),
    plan=(PAIRING,),
    waves=(WAVES,),
    replay=ReplayPairs,
)
