# SPDX-License-Identifier: Apache-2.0
"""The testbench of `nc_izhikevich`."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from itertools import count, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurocores.errors import InputError
from neurocores.resnn import NEURON_TYPES, Neuron
from neurocores.resnn.build import SLOTS, IzhikevichBuild
from neurocores.resnn.formats import CURRENT, STATE
from neurocores.resnn.neuron import integer_states
from neurocores.rtl import RTL_DIR
from neurocores_tb.env import (
    Beat,
    Bench,
    BenchTest,
    Bin,
    Configuration,
    Frame,
    Point,
    Prediction,
    ReplayTest,
    Stages,
    Stream,
    Toplevel,
    Wave,
    WaveGroup,
    any_codes,
    expect,
    fail,
)
from neurocores_tb.resnn.plan import NEURON_TYPE
from neurocores_tb.resnn.probes import izhikevich_probes
from neurocores_tb.resnn.reference import read_neurons
from neurocores_tb.resnn.stimulus import short_neuron


class Event(NamedTuple):
    """A beat of the output."""

    tag: int
    step: int
    spike: int
    done: int
    spikes: int
    v: int
    u: int


@dataclass(frozen=True)
class NeuronRun:
    neuron: Neuron
    events: list[Event]
    saturated_v: bool
    saturated_u: bool

    def spikes_at(self, first: int, stop: int) -> bool:
        return any(event.spike and first <= event.step < stop for event in self.events)


RUN = Point(
    "run",
    "What happened to a neuron",
    (
        Bin("no spike", lambda run: run.events[-1].spikes == 0),
        Bin("a spike at the first step", lambda run: run.spikes_at(0, 1)),
        Bin("a spike at the last step", lambda run: run.events[-1].spike),
        Bin("a spike after the stimulus", lambda run: run.spikes_at(run.neuron.window_stop, 2**16)),
        Bin(
            "v exactly at the threshold",
            lambda run: any(STATE.decode(e.v) == run.neuron.threshold for e in run.events),
        ),
        Bin("one step", lambda run: run.neuron.steps == 1),
        Bin("1000 steps", lambda run: run.neuron.steps == 1000),
        Bin("v saturates", lambda run: run.saturated_v),
        Bin("u saturates", lambda run: run.saturated_u),
    ),
)


class IzhikevichBench(Bench[IzhikevichBuild, Neuron]):
    source = Stream("in_", ("current", "tag"), signed=("current",), last=None)
    sink = Stream(
        "out_", ("tag", "step", "spike", "done", "count", "v", "u"), ("v", "u"), last=None
    )
    burst = 3 * SLOTS
    latency = SLOTS

    def __init__(self, build: IzhikevichBuild, rng: np.random.Generator) -> None:
        super().__init__(build, rng)
        self._tags = count(self.draw(0, 2**build.tag_w))
        self._events: defaultdict[int, list[Beat]] = defaultdict(list)

    def random_config(self) -> Neuron:
        return short_neuron(self.rng)

    async def configure(self, dut: Any, config: Neuron) -> None:
        for port, code in asdict(config.codes()).items():
            dut[port].value = code

    async def after_reset(self, dut: Any, *, lost: bool) -> None:
        self._events.clear()

    def frames(self, currents: ArrayLike) -> list[Frame]:
        codes = np.ravel(currents).tolist()
        return [((code, next(self._tags) % 2**self.build.tag_w),) for code in codes]

    def random_frames(self, count: int) -> list[Frame]:
        usual = CURRENT.encode(self.rng.uniform(-50, 300, count), "a current")
        wild = self.rng.random(count) < 0.2
        return self.frames(np.where(wild, any_codes(self.rng, CURRENT, count), usual))

    def collect(self, frame: Frame) -> Frame | None:
        event = Event(*frame[0])
        self._events[event.tag].append(frame[0])
        return tuple(self._events.pop(event.tag)) if event.done else None

    def stages(self, frame: Frame) -> Stages:
        last = Event(*self.predict(frame).result[-1])
        values = {"last v": last.v, "last u": last.u, "spikes": last.spikes}
        return {name: [(f"step {last.step}", value)] for name, value in values.items()}

    def predict(self, frame: Frame) -> Prediction:
        ((current, tag),) = frame
        codes = self.config.codes()
        v, u = np.array(list(integer_states(codes, np.array(current)))).T
        spike = v >= codes.threshold
        done = np.arange(codes.steps) == codes.steps - 1
        table = np.c_[np.arange(codes.steps), spike, done, spike.cumsum(), v, u]
        events = [Event(tag, *row) for row in table[spike | done].tolist()]
        saturated = (bool(np.isin(each, [STATE.min, STATE.max]).any()) for each in (v, u))
        covers = [(RUN, NeuronRun(self.config, events, *saturated))]
        types = [(NEURON_TYPE, self.config)] if spike.sum() > 1 else []
        return Prediction(tuple(events), codes.steps, [*covers, *types])


class IzhikevichTest(BenchTest):
    bench: IzhikevichBench

    async def counts(self, neuron: Neuron, currents: ArrayLike) -> list[int]:
        await self.env.load(neuron)
        results = await self.env.run(self.bench.frames(CURRENT.encode(currents, "a current")))
        return [Event(*result[-1]).spikes for result in results]


class ThesisTables(IzhikevichTest):
    """Tables 5.7 and 5.8: a current of 69 gives 61 spikes, and one of 887 gives 415."""

    async def stimulus(self) -> None:
        expect("spike counts", await self.counts(Neuron(), [69, 887]), [61, 415])


class NeuronTypes(IzhikevichTest):
    """Each of the seven types, on a range of currents."""

    async def stimulus(self) -> None:
        for neuron in NEURON_TYPES.values():
            brief = replace(neuron, window_start=5, window_stop=110, steps=120)
            await self.counts(brief, [0, 5, *self.bench.rng.uniform(20, 255, SLOTS - 2)])


class Extremes(IzhikevichTest):
    """The limits of every setting and of the current: v and u saturate and never wrap."""

    async def stimulus(self) -> None:
        brief = Neuron(window_start=0, steps=12)
        limit = float(STATE.decode(STATE.max))
        for neuron in (
            replace(brief, steps=1),
            replace(brief, steps=1, threshold=-70),
            replace(brief, window_start=5, window_stop=5),
            replace(brief, d=limit),
            replace(brief, c=-2048, d=-2048),
            replace(brief, a=-2, b=-2, threshold=limit),
            replace(brief, a=1.999, b=-2, c=2000, threshold=limit),
        ):
            await self.counts(neuron, CURRENT.decode([CURRENT.min, -1, 0, 2**23, CURRENT.max]))


class ReplayNeurons(IzhikevichTest, ReplayTest):
    """neurons.json: each count that is flagged stable is met within one spike."""

    @classmethod
    def fit(cls, folder: Path) -> IzhikevichBuild:
        for number, case in enumerate(read_neurons(folder), 1):
            try:
                case.neuron.codes()
                CURRENT.code(case.current, "current")
            except InputError as error:
                raise InputError(f"{folder / 'neurons.json'}, case {number}: {error}") from None
        return IzhikevichBuild()

    async def stimulus(self) -> None:
        numbered = enumerate(read_neurons(self.folder), 1)
        for neuron, group in groupby(numbered, key=lambda each: each[1].neuron):
            cases = dict(group)
            counts = await self.counts(neuron, [case.current for case in cases.values()])
            for (number, case), spikes in zip(cases.items(), counts, strict=True):
                if case.count_stable and abs(spikes - case.count) > 1:
                    fail(f"neurons.json, case {number}, count: expected {case.count}, got {spikes}")


WAVES = WaveGroup(
    "neuron",
    (
        Wave("in_valid"),
        Wave("in_ready"),
        Wave("in_current", "signed", CURRENT.frac),
        Wave("valid_at", "hex"),
        Wave("probe_v", "signed", STATE.frac, analog=True),
        Wave("probe_u", "signed", STATE.frac, analog=True),
        Wave("probe_spike"),
        Wave("out_valid"),
        Wave("out_done"),
    ),
)

NC_IZHIKEVICH = Toplevel(
    name="nc_izhikevich",
    summary="interleaved Izhikevich neurons, a step a cycle",
    folder=Path(__file__).parent,
    rtl_dir=RTL_DIR,
    sources=("resnn/nc_resnn.core",),
    build=IzhikevichBuild(),
    matrix=tuple(Configuration(IzhikevichBuild(tag_w=bits)) for bits in (3, 16)),
    bench=IzhikevichBench,
    tests=(NeuronTypes, Extremes, ThesisTables),
    plan=(NEURON_TYPE, RUN),
    probes=izhikevich_probes(),
    waves=(WAVES,),
    replay=ReplayNeurons,
)
