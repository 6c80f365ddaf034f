# SPDX-License-Identifier: Apache-2.0
"""The designs that are measured: a core that runs a network, or a build on its own."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from neurocores.build import CoreBuild
from neurocores.rtl import RTL_DIR
from neurocores_flow.bench.figures import Area, Figures, Speed, Storage
from neurocores_flow.bench.targets import FMAX, Target
from neurocores_flow.bench.workload import Workload
from neurocores_flow.cores import core_modules
from neurocores_flow.jobs.store import Entry, Store
from neurocores_flow.signoff.conditions import project_state
from neurocores_flow.sim.builds import quiet
from neurocores_flow.synth.job import SynthesisJob
from neurocores_flow.synth.parts import ECP5, Part
from neurocores_flow.tools import require
from neurocores_flow.training.choice import CLASSIFIER, estimator_of
from neurocores_flow.verify.checked import checked_stream
from neurocores_tb.catalogue import CORES
from neurocores_tb.datasets import split

_TRAINING_SAMPLES = 200

CLOSES = Target(FMAX, "at least", 115)  # what every design on the ECP5 must reach


def open_store(folder: Path, rtl_dir: Path = RTL_DIR) -> Store:
    """Return a store whose results count only while the sources and the tools are unchanged."""
    return Store(folder, partial(project_state, rtl_dir))


@dataclass(frozen=True, kw_only=True)
class Design(ABC):
    """One thing to measure. Its results are stored under its repr, which omits functions."""

    core: str
    part: Part = ECP5
    routed: bool = True
    targets: tuple[Target, ...] = field(default=(), repr=False)
    rtl_dir: Path = field(default=RTL_DIR, repr=False)

    is_ours: ClassVar[bool] = True  # another tool's design need not fit the part

    @property
    @abstractmethod
    def label(self) -> str:
        """Return a name that is unique among the designs of its core."""

    @abstractmethod
    def job(self) -> SynthesisJob: ...

    def check_tools(self) -> None:
        require("yosys")

    def run(self, store: Store) -> None:
        """Measure everything except the area."""
        return

    def figures(self, store: Store) -> Figures:
        return Figures(store.read(self.area))

    @property
    def name(self) -> str:
        return f"{self.core}, {self.label}"

    @property
    def sources(self) -> list[Path]:
        return replace(CORES[self.core], rtl_dir=self.rtl_dir).source_files

    @property
    def area(self) -> Entry[Area]:
        return Entry(f"{self.name} area", Area, self)


@dataclass(frozen=True, kw_only=True)
class Row(Design):
    """A core that runs a network."""

    network: Callable[[], Workload] = field(repr=False)
    size: str
    lanes: int
    samples: int = 500  # 0: it is not simulated

    @property
    def label(self) -> str:
        return f"{self.size}, {self.lanes} lane{'s' if self.lanes > 1 else ''}"

    def job(self) -> SynthesisJob:
        build = self.network().on(self.lanes)
        return SynthesisJob.of(CORES[self.core], build, self.part, self.rtl_dir)

    def run(self, store: Store) -> None:
        store.slot(self._storage).fill(self._count_bits)
        if self.samples:
            store.slot(self._speed).fill(self._simulate)

    def figures(self, store: Store) -> Figures:
        return Figures(store.read(self.area), store.read(self._speed), store.read(self._storage))

    @property
    def _speed(self) -> Entry[Speed]:
        return Entry(f"{self.name} speed", Speed, self)

    @property
    def _storage(self) -> Entry[Storage]:
        return Entry(f"{self.name} storage", Storage, self)

    def _count_bits(self) -> Storage:
        network = self.network()
        image_bits = network.estimator.model_.stored_bits(network.on(self.lanes))
        return Storage(network.coefficient_bits, image_bits, network.weights)

    def _simulate(self) -> Speed:
        network = self.network()
        chosen, batch = network.first(self.samples), network.batch(self.lanes, self.samples)
        verdict = checked_stream(network.estimator, batch, quiet, self.rtl_dir)
        assert verdict.cycles_per_sample is not None
        stages = network.stages(network.on(self.lanes))
        limits = (network.work(network.rows[chosen]) / self.lanes, *(each.limit for each in stages))
        speed = Speed(self.samples, verdict.cycles_per_sample, max(limits), stages=stages)
        if network.classes is not None:
            right = verdict.predictions == network.classes[chosen]
            speed = replace(speed, accuracy=float(right.mean()))
        if network.learns:
            training = network.batch(self.lanes, _TRAINING_SAMPLES, learning=True)
            verdict = checked_stream(network.estimator, training, quiet, self.rtl_dir)
            speed = replace(speed, learning_cycles=verdict.cycles_per_sample)
        return speed


@dataclass(frozen=True, kw_only=True)
class Small(Design):
    """A build for a small part."""

    build: CoreBuild

    @property
    def label(self) -> str:
        return self.part.title

    def job(self) -> SynthesisJob:
        return SynthesisJob.of(CORES[self.core], self.build, self.part, self.rtl_dir)


@dataclass(frozen=True, kw_only=True)
class Default(Design):
    """The build that a user gets from `train`, with every default, for scikit-learn's wines."""

    targets: tuple[Target, ...] = field(default=(CLOSES,), repr=False)

    @property
    def label(self) -> str:
        return "the default for wine"

    def job(self) -> SynthesisJob:
        wine = split("wine")
        build = estimator_of(self.core, CLASSIFIER).fit(wine.X_train, wine.y_train).build()
        return SynthesisJob.of(CORES[self.core], build, self.part, self.rtl_dir)


@dataclass(frozen=True, kw_only=True)
class Engine(Design):
    """A core without its shell and its buses."""

    parameters: Mapping[str, int]

    @property
    def label(self) -> str:
        return "the engine alone"

    def job(self) -> SynthesisJob:
        return SynthesisJob(f"nc_{self.core}_engine", self.sources, self.parameters, self.part)


@dataclass(frozen=True)
class Benchmark:
    """Everything that is measured for one core."""

    rows: Sequence[Row]  # one network, on more and more lanes
    others: Sequence[Design] = ()  # builds that are only synthesised
    storage: Sequence[Row] = ()  # designs whose memories are compared
    comparison: Sequence[Design] = ()  # another tool's designs, and ours beside them
    rival: str = ""  # that tool, for the title of the comparison
    simulated: Row | None = None  # the design on which the simulators are timed

    @property
    def name(self) -> str:
        return self.rows[0].core

    @property
    def designs(self) -> list[Design]:
        every = [*self.rows, *self.others, *self.storage, *self.comparison]
        return list({design.name: design for design in every}.values())


def rows_by_lanes(
    core: str, size: str, network: Callable[[], Workload], targets: Mapping[int, Sequence[Target]]
) -> list[Row]:
    """Return a row for each lane count in `targets`. Every row must also close timing."""
    return [
        Row(core=core, size=size, network=network, lanes=lanes, targets=(*own, CLOSES))
        for lanes, own in targets.items()
    ]


def benchmarks() -> dict[str, Benchmark]:
    """Return the benchmark of each core that has one, with its default build among the others."""
    return {
        core: replace(module.BENCHMARK, others=[Default(core=core), *module.BENCHMARK.others])
        for core, module in core_modules("benchmark").items()
    }
