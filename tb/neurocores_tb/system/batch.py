# SPDX-License-Identifier: Apache-2.0
"""The testbench of `nc_batch`. A frame of the kit is a whole DMA transfer."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from neurocores.rtl import RTL_DIR
from neurocores_tb import env as kit
from neurocores_tb.system.stand_in import FrontBench, StandInEnv

_MAX_BEATS = 1 << 24
_CORE_HOLDS = 130  # samples: a shell stops taking them just after 128


@dataclass(frozen=True, kw_only=True)
class BatchBuild(kit.Build):
    data_w: int = kit.parameter(32, 8, 2048, "width of `tdata` on all streams", step=8)
    sample_beats: int = kit.parameter(4, 1, _MAX_BEATS, "beats of a sample whose first bit is 1")
    training_beats: int = kit.parameter(4, 1, _MAX_BEATS, "beats of a sample whose first bit is 0")
    result_beats: int = kit.parameter(1, 1, _MAX_BEATS, "beats to which a result is padded")
    queue_w: int = kit.parameter(8, 1, 12, "2^`QUEUE_W` samples may be inside")

    def beats(self, first: int) -> int:
        """Return the length of the sample that starts with this beat."""
        return self.sample_beats if first & 1 else self.training_beats


@dataclass(frozen=True)
class Piece:
    """One sample of a transfer."""

    first: bool
    last: bool
    training: bool
    missing: int  # beats
    padding: int  # beats of its result; below 0 for one that is longer than RESULT_BEATS


SAMPLE = kit.Point(
    "sample",
    "A sample's place in its transfer, and its kind",
    (
        kit.Bin("alone", lambda piece: piece.first and piece.last),
        kit.Bin("first", lambda piece: piece.first and not piece.last),
        kit.Bin("between two", lambda piece: not piece.first and not piece.last),
        kit.Bin("last", lambda piece: piece.last and not piece.first),
        kit.Bin("even first word", lambda piece: piece.training and not piece.last),
        kit.Bin("odd first word", lambda piece: not piece.training and not piece.last),
        kit.Bin(
            "cut short",
            lambda piece: piece.missing,
            lambda build: max(build.sample_beats, build.training_beats) > 1,
        ),
    ),
)


def _pads(build: BatchBuild) -> bool:
    return build.result_beats > 1


RESULT = kit.Point(
    "result",
    "The length of the core's result",
    (
        kit.Bin("whole", lambda piece: piece.padding == 0),
        kit.Bin("padded", lambda piece: piece.padding > 0 and not piece.last, _pads),
        kit.Bin("padded at the end", lambda piece: piece.padding > 0 and piece.last, _pads),
        kit.Bin("longer", lambda piece: piece.padding < 0),
    ),
)


class BatchBench(FrontBench[BatchBuild]):
    source = kit.Stream("s_axis_t", ("data",))
    sink = kit.Stream("m_axis_t", ("data",))
    burst = 20
    long_results = True

    @property
    def latency(self) -> int:
        return self.core_latency + self.build.result_beats + 2

    def sample(self) -> kit.Frame:
        first, *rest = (
            int.from_bytes(self.rng.bytes(self.build.data_w // 8))
            for _ in range(max(self.build.sample_beats, self.build.training_beats))
        )
        return kit.as_frame([first, *rest][: self.build.beats(first)])

    def transfer(self, samples: int) -> kit.Frame:
        return tuple(beat for _ in range(samples) for beat in self.sample())

    def random_frames(self, count: int) -> list[kit.Frame]:
        transfers = (self.transfer(self.draw(1, 4)) for _ in range(count))
        return [each[: self.draw(1, len(each))] if self.draw(0, 1) else each for each in transfers]

    def core_result(self, sample: kit.Frame) -> kit.Frame:
        random, beats = Random(repr(sample)), self.build.result_beats
        beats = random.choice([beats, random.randint(1, beats), beats + self.long_results])
        return kit.as_frame([random.getrandbits(self.build.data_w) for _ in range(beats)])

    def predict(self, frame: kit.Frame) -> kit.Prediction:
        samples = list(self._samples(frame))
        results: list[kit.Beat] = []
        cycles, covers = 0, list[kit.Observation]()
        for at, sample in enumerate(samples, 1):
            result, first = self.core_result(sample), sample[0][0]
            padding = self.build.result_beats - len(result)
            results += [*result, *[(0,)] * padding]
            cycles += max(len(sample), len(result), self.build.result_beats)
            if 1 << self.build.queue_w <= self.latency:  # the queue is too short for full rate
                cycles += self.latency
            missing = self.build.beats(first) - len(sample)
            piece = Piece(at == 1, at == len(samples), first % 2 == 0, missing, padding)
            covers += [(SAMPLE, piece), (RESULT, piece)]
        return kit.Prediction(tuple(results), cycles, covers)

    def _samples(self, transfer: kit.Frame) -> Iterator[kit.Frame]:
        while transfer:
            beats = self.build.beats(transfer[0][0])
            yield transfer[:beats]
            transfer = transfer[beats:]


class DeepCore(kit.BenchTest):
    """A core with 130 samples inside gets a beat in every cycle, in one transfer or in many."""

    bench: BatchBench

    @classmethod
    def applies(cls, build: BatchBuild) -> bool:
        shortest = min(build.sample_beats, build.training_beats)
        return build.result_beats <= shortest and 1 << build.queue_w > _CORE_HOLDS

    async def stimulus(self) -> None:
        bench, build = self.bench, self.bench.build
        bench.core_latency = _CORE_HOLDS * min(build.sample_beats, build.training_beats)
        bench.long_results = False
        transfers = [bench.transfer(300), *(bench.transfer(1) for _ in range(300))]
        await self.env.run(transfers)
        first, last = (self.env.scoreboard.checked[at][0].sample for at in (0, -1))
        kit.expect("cycles", last.end - first.start + 1, sum(map(len, transfers)))


class LongTransfer(kit.BenchTest):
    """A transfer of more samples than the queue holds goes through a core that answers late."""

    bench: BatchBench

    async def stimulus(self) -> None:
        transfer = self.bench.transfer((1 << self.bench.build.queue_w) + 8)
        self.bench.core_latency = len(transfer)
        await self.env.run([transfer, *self.bench.random_frames(2)])


NC_BATCH = kit.Toplevel(
    name="nc_batch",
    summary="many samples in one DMA transfer",
    folder=Path(__file__).parent,
    rtl_dir=RTL_DIR,
    sources=("system/nc_batch.core",),
    build=BatchBuild(),
    small=BatchBuild(data_w=8, sample_beats=2, training_beats=3, result_beats=2, queue_w=2),
    matrix=(
        kit.Configuration(BatchBuild(data_w=64, sample_beats=1, training_beats=1)),
        kit.Configuration(
            BatchBuild(data_w=8, sample_beats=2, training_beats=5, result_beats=3, queue_w=2)
        ),
    ),
    bench=BatchBench,
    env=StandInEnv,
    tests=(DeepCore, LongTransfer),
    plan=(SAMPLE, RESULT),
)
