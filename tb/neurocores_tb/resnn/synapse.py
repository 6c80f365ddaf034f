# SPDX-License-Identifier: Apache-2.0
"""The testbench of `nc_synapse`."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurocores.resnn import MILLISECONDS, THESIS, TimeBase
from neurocores.resnn.build import SynapseBuild
from neurocores.resnn.formats import CURRENT, SILENT, TIME, VALUE
from neurocores.resnn.network import decay_rate
from neurocores.resnn.synapse import integer_currents
from neurocores.rtl import RTL_DIR
from neurocores_tb.env import (
    Bench,
    BenchTest,
    Bin,
    Configuration,
    Frame,
    Point,
    Prediction,
    Stages,
    Stream,
    Toplevel,
    Wave,
    WaveGroup,
    any_codes,
    size,
)
from neurocores_tb.resnn.plan import ARRIVAL, TIME_BASE, SpikeArrivals
from neurocores_tb.resnn.probes import synapse_probes
from neurocores_tb.resnn.stages import StageValues, add_synapses
from neurocores_tb.resnn.stimulus import input_times

_SATURATING = 2 + CURRENT.max // (VALUE.max << (CURRENT.frac - VALUE.frac))  # synapses

SUM = Point(
    "sum",
    "The current",
    (
        Bin("positive", lambda current: current > 0),
        Bin("negative", lambda current: current < 0),
        Bin("saturated high", lambda c: c == CURRENT.max, lambda b: b.synapses >= _SATURATING),
        Bin("saturated low", lambda c: c == CURRENT.min, lambda b: b.synapses >= _SATURATING),
    ),
)


class SynapseBench(Bench[SynapseBuild, TimeBase]):
    source = Stream("in_", ("time", "weight", "delay"), signed=("weight", "delay"))
    sink = Stream("out_", ("current",), signed=("current",), last=None)
    burst = 40
    latency = 15

    def random_config(self) -> TimeBase:
        other = TimeBase(self.rng.uniform(60, 300), float(np.exp(self.rng.uniform(-1, 8))))
        return (THESIS, MILLISECONDS, other)[self.draw(0, 2)]

    async def configure(self, dut: Any, config: TimeBase) -> None:
        dut.read_time.value = VALUE.code(config.read_time, "the read time")
        dut.decay_rate.value = decay_rate(config)

    def frame(self, times: ArrayLike, weights: ArrayLike, delays: ArrayLike) -> Frame:
        columns = np.broadcast_arrays(np.atleast_1d(times), weights, delays)
        return tuple(zip(*(column.tolist() for column in columns), strict=True))

    def random_frames(self, count: int) -> list[Frame]:
        return [self._random_frame(size(self.rng, self.build.synapses)) for _ in range(count)]

    def _random_frame(self, synapses: int) -> Frame:
        usual = VALUE.encode(self.rng.uniform(0, 50, synapses), "a delay")
        delays = usual if self.draw(0, 3) else any_codes(self.rng, VALUE, synapses)
        times = input_times(self.rng, synapses, silent=0.2)
        return self.frame(times, any_codes(self.rng, VALUE, synapses), delays)

    def stages(self, frame: Frame) -> Stages:
        times, _, delays = np.array(frame).T
        stages, labels = StageValues(), [f"synapse {at}" for at in range(len(frame))]
        read_time = VALUE.code(self.config.read_time, "the read time")
        add_synapses(stages, labels, times, delays, read_time, decay_rate(self.config))
        return stages

    def predict(self, frame: Frame) -> Prediction:
        times, weights, delays = np.array(frame).T
        read_time = VALUE.code(self.config.read_time, "the read time")
        current = int(integer_currents(times, weights, delays, read_time, decay_rate(self.config)))
        seen = SpikeArrivals(times, delays, self.config)
        covers = [(ARRIVAL, seen), (TIME_BASE, seen), (SUM, current)]
        return Prediction(((current,),), len(frame), covers)


class KernelSweep(BenchTest):
    """One synapse sweeps every segment of the kernel's table, from late to fully decayed."""

    bench: SynapseBench

    async def stimulus(self) -> None:
        for time_base in (MILLISECONDS, THESIS):
            await self.env.load(time_base)
            elapsed = np.concatenate([[-9, -(2**-12), 0, 2**-12], np.linspace(0.1, 330, 500)])
            delays = VALUE.encode(time_base.read_time - 50 - elapsed, "a delay")
            time = TIME.code(50, "a time")
            await self.env.run([self.bench.frame(time, VALUE.min, delay) for delay in delays])


class Extremes(BenchTest):
    """The largest weights at the kernel's peak on every synapse, and silence on some or all."""

    bench: SynapseBench

    async def stimulus(self) -> None:
        await self.env.load(MILLISECONDS)
        peak = TIME.code(MILLISECONDS.read_time - MILLISECONDS.tau, "a time")
        times = np.full(self.bench.build.synapses, peak)
        frames = [self.bench.frame(times, weight, 0) for weight in (VALUE.max, VALUE.min)]
        # A delay that would bring the silent code in time, were it a time.
        early = VALUE.code(-170, "a delay")
        frames.append(self.bench.frame([SILENT, SILENT - 1][: len(times)], VALUE.max, early))
        frames.append(self.bench.frame(SILENT, VALUE.max, early))
        await self.env.run(frames)


_WAVES = WaveGroup(
    "synapse",
    (
        Wave("in_time", frac=TIME.frac),
        Wave("in_weight", "signed", VALUE.frac),
        Wave("in_delay", "signed", VALUE.frac),
        Wave("out_current", "signed", CURRENT.frac),
    ),
)

NC_SYNAPSE = Toplevel(
    name="nc_synapse",
    summary="alpha kernel with weight and delay, summed to a current",
    folder=Path(__file__).parent,
    rtl_dir=RTL_DIR,
    sources=("resnn/nc_resnn.core",),
    build=SynapseBuild(),
    matrix=tuple(Configuration(SynapseBuild(synapses=count)) for count in (1, 128)),
    bench=SynapseBench,
    tests=(KernelSweep, Extremes),
    plan=(ARRIVAL, TIME_BASE, SUM),
    probes=synapse_probes(),
    waves=(_WAVES,),
)
