"""What goes through synthesis: a core with a network to run, or a build on its own."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import neurocores
from neurocores.build import CoreBuild
from neurocores.rtl import RTL_DIR
from neurocores_flow import synth
from neurocores_flow.bench import networks
from neurocores_flow.bench.figures import Area, Figures, Speed, Storage
from neurocores_flow.bench.networks import Network
from neurocores_flow.bench.targets import Target
from neurocores_flow.jobs.store import Entry, Store, python_files
from neurocores_flow.sim.builds import quiet
from neurocores_flow.synth.job import Job
from neurocores_flow.synth.parts import ECP5, Part
from neurocores_flow.tools import require
from neurocores_flow.verify.checked import checked_stream
from neurocores_tb.catalogue import CORES

_LESSONS = 200


def model_files(core: str) -> list[Path]:
    """All that decides a core's networks here."""
    models = Path(neurocores.__file__).parent
    return [*python_files(models, models / core), Path(networks.__file__)]


@dataclass(frozen=True, kw_only=True)
class Design(ABC):
    core: str
    part: Part = ECP5
    routed: bool = True
    targets: tuple[Target, ...] = ()
    rtl_dir: Path = RTL_DIR

    @property
    @abstractmethod
    def label(self) -> str:
        """Among the designs of its core."""

    @abstractmethod
    def job(self) -> Job: ...

    def check_tools(self) -> None:
        require("yosys")

    def run(self, store: Store) -> None:
        """Measure all but its area."""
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
        tools = require("yosys").version, self.part.router and version(self.part.router[0])
        flow = python_files(Path(synth.__file__).parent)
        facts = [self.part.name, tools, self._facts()]
        return Entry(f"{self.name} area", Area, facts, [*self._files(), *flow])

    def _facts(self) -> object:
        """What decides the design, besides its name and its files."""
        return None

    def _files(self) -> list[Path]:
        return self.sources


@dataclass(frozen=True, kw_only=True)
class Row(Design):
    """A core that runs a network."""

    network: Callable[[], Network]
    size: str
    lanes: int
    samples: int = 500  # 0: it is not simulated

    @property
    def label(self) -> str:
        return f"{self.size}, {self.lanes} lane{'s' * (self.lanes > 1)}"

    def job(self) -> Job:
        build = self.network().on(self.lanes)
        return Job.of(CORES[self.core], build, self.part, self.rtl_dir)

    def run(self, store: Store) -> None:
        store.slot(self._storage).fill(self._count_bits)
        if self.samples:
            store.slot(self._speed).fill(self._simulate)

    def figures(self, store: Store) -> Figures:
        return Figures(store.read(self.area), store.read(self._speed), store.read(self._storage))

    @property
    def _speed(self) -> Entry[Speed]:
        facts = self._facts(), self.samples
        return Entry(f"{self.name} speed", Speed, facts, [*self._files(), Path(__file__)])

    @property
    def _storage(self) -> Entry[Storage]:
        return Entry(f"{self.name} storage", Storage, self._facts(), model_files(self.core))

    def _facts(self) -> object:
        return self.network.__name__

    def _files(self) -> list[Path]:
        return [*self.sources, *model_files(self.core)]

    def _count_bits(self) -> Storage:
        network = self.network()
        image_bits = network.estimator.model_.stored_bits(network.on(self.lanes))
        return Storage(network.coefficient_bits, image_bits, network.weights)

    def _simulate(self) -> Speed:
        network = self.network()
        chosen, batch = network.first(self.samples), network.batch(self.lanes, self.samples)
        verdict = checked_stream(network.estimator, batch, quiet, self.rtl_dir)
        assert verdict.cycles_per_sample is not None
        limit = max(network.work(network.rows[chosen]) / self.lanes, network.serial_work)
        speed = Speed(self.samples, verdict.cycles_per_sample, limit)
        if network.classes is not None:
            right = verdict.predictions == network.classes[chosen]
            speed = replace(speed, accuracy=float(right.mean()))
        if network.learns:
            lessons = network.batch(self.lanes, _LESSONS, learning=True)
            verdict = checked_stream(network.estimator, lessons, quiet, self.rtl_dir)
            speed = replace(speed, learning_cycles=verdict.cycles_per_sample)
        return speed


@dataclass(frozen=True, kw_only=True)
class Small(Design):
    """A build for a small part."""

    build: CoreBuild

    @property
    def label(self) -> str:
        return self.part.title

    def job(self) -> Job:
        return Job.of(CORES[self.core], self.build, self.part, self.rtl_dir)

    def _facts(self) -> object:
        return self.build.values()


@dataclass(frozen=True, kw_only=True)
class Engine(Design):
    """A core without its shell and its buses."""

    parameters: Mapping[str, int]

    @property
    def label(self) -> str:
        return "the engine alone"

    def job(self) -> Job:
        return Job(f"nc_{self.core}_engine", self.sources, self.parameters, self.part)

    def _facts(self) -> object:
        return self.parameters
