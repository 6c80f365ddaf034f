# SPDX-License-Identifier: Apache-2.0
"""A filter in plain Verilog, with its own port names, a model with state, and ordinary pyuvm."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pyuvm import ConfigDB, uvm_factory, uvm_sequence

from neurocores_tb import env as kit


@dataclass(frozen=True, kw_only=True)
class FilterBuild(kit.Build):
    width: int = kit.parameter(8, 1, 16, "bits of a sample")
    log_taps: int = kit.parameter(2, 1, 4, "the window is 2**LOG_TAPS samples")


WINDOW = kit.Point(
    "window",
    "The samples that a mean is taken of",
    (
        kit.Bin("all equal, and not zero", lambda window: window.min() == window.max() > 0),
        kit.Bin("a mean that is rounded", lambda window: window.sum() % len(window)),
    ),
)


class FilterBench(kit.Bench[FilterBuild, None]):
    source = kit.Stream("", ("sample_i",), valid="valid_i", ready="ready_o", last=None)
    sink = kit.Stream("", ("mean_o",), valid="valid_o", ready="ready_i", last=None)
    latency = 0

    def __init__(self, build: FilterBuild, rng: np.random.Generator) -> None:
        super().__init__(build, rng)
        self.window = np.zeros(2**build.log_taps, dtype=int)

    def random_frames(self, count: int) -> list[kit.Frame]:
        return [kit.as_frame(each) for each in self.rng.integers(2**self.build.width, size=count)]

    def predict(self, frame: kit.Frame) -> kit.Prediction:
        self.window = np.append(self.window[1:], frame[0])
        mean = self.window.sum() // len(self.window)
        return kit.Prediction(kit.as_frame(mean), cycles=1, covers=[(WINDOW, self.window)])

    async def after_reset(self, dut: Any, *, lost: bool) -> None:
        self.window = np.zeros_like(self.window)


class StepSequence(uvm_sequence):
    """Forty samples at `level`, and forty at zero."""

    level = 1

    async def body(self) -> None:
        for value in [self.level] * 40 + [0] * 40:
            item = kit.FrameItem.create("sample")
            await self.start_item(item)
            item.frame = kit.as_frame(value)
            await self.finish_item(item)


class Step(kit.BenchTest):
    """The mean settles at full scale and returns to zero, under back-pressure."""

    def build_phase(self) -> None:
        super().build_phase()
        ConfigDB().set(self, "env.sink", "stall", 0.5)

    async def run_phase(self) -> None:
        self.raise_objection()
        sequence = StepSequence.create("step")
        sequence.level = 2**self.bench.build.width - 1
        await sequence.start(self.env.source.sequencer)
        self.drop_objection()


class EchoDriver(kit.FrameDriver):
    """Sends each sample twice."""

    async def drive(self, frame: kit.Frame) -> None:
        await super().drive(frame)
        await super().drive(frame)


class Echoes(kit.BenchTest):
    """A sample that is repeated counts twice."""

    def build_phase(self) -> None:
        uvm_factory().set_type_override_by_type(kit.FrameDriver, EchoDriver)
        super().build_phase()

    async def stimulus(self) -> None:
        await self.env.run(self.bench.random_frames(20))
        kit.expect("the number of results", len(self.env.scoreboard.results), 40)


TOPLEVEL = kit.Toplevel(
    name="moving_average",
    folder=Path(__file__).parent,
    sources=["moving_average.v"],
    clock="clock",
    reset="reset_n",
    reset_active_low=True,
    build=FilterBuild(),
    bench=FilterBench,
    tests=[Step, Echoes],
    plan=[WINDOW],
)
