# SPDX-License-Identifier: Apache-2.0
"""Checks an unpairing block of your own against the golden model of ReSNN-DCT."""

from dataclasses import dataclass
from itertools import product
from math import isqrt
from pathlib import Path

from neurocores.fixed import Format
from neurocores.resnn import pair, unpair
from neurocores_tb import env as kit


@dataclass(frozen=True, kw_only=True)
class UnpairBuild(kit.Build):
    width: int = kit.parameter(6, 2, 8, "bits of x and of y")


PAIR = kit.Point(
    "pair",
    "The two integers in a word",
    (
        kit.Bin("both negative", lambda both: max(both) < 0),
        kit.Bin("both positive", lambda both: min(both) > 0),
        kit.Bin("one of each", lambda both: min(both) < 0 < max(both)),
        kit.Bin("equal", lambda both: both[0] == both[1]),
    ),
)


class UnpairBench(kit.Bench[UnpairBuild, None]):
    source = kit.Stream("in_", ("word",), last=None)
    sink = kit.Stream("out_", ("x", "y"), signed=("x", "y"), last=None)
    latency = 0

    def random_frames(self, count: int) -> list[kit.Frame]:
        return [kit.as_frame(word) for word in self.rng.integers(4**self.build.width, size=count)]

    def predict(self, frame: kit.Frame) -> kit.Prediction:
        ((word,),) = frame
        both = unpair(word)
        return kit.Prediction((both,), cycles=isqrt(word) + 2, covers=[(PAIR, both)])


class Corners(kit.BenchTest):
    """Every pair of small and extreme integers comes back."""

    async def stimulus(self) -> None:
        form = Format(self.bench.build.width)
        pairs = product([form.min, -1, 0, 1, form.max], repeat=2)
        await self.env.run([kit.as_frame(pair(x, y)) for x, y in pairs])


TOPLEVEL = kit.Toplevel(
    name="slow_unpair",
    folder=Path(__file__).parent,
    sources=["slow_unpair.sv"],
    build=UnpairBuild(),
    bench=UnpairBench,
    tests=[Corners],
    plan=[PAIR],
)
