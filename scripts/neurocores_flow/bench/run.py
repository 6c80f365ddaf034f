# SPDX-License-Identifier: Apache-2.0
"""Takes the measurements that a store lacks. One that fails does not stop the others."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from neurocores.errors import CheckError
from neurocores_flow.bench import simulators, software
from neurocores_flow.bench.designs import Benchmark, Design
from neurocores_flow.bench.figures import Area
from neurocores_flow.bench.simulators import Driven
from neurocores_flow.jobs.pool import in_parallel
from neurocores_flow.jobs.store import Slot, Store
from neurocores_flow.sim.builds import Notify, quiet
from neurocores_flow.synth.job import SynthesisJob
from neurocores_flow.synth.result import measure
from neurocores_tb.catalogue import TOPLEVELS

_JOBS_AT_ONCE = 2


@dataclass(frozen=True)
class _Task:
    name: str
    job: SynthesisJob
    route: bool
    slot: Slot[Area]


@dataclass(frozen=True)
class Runner:
    store: Store
    notify: Notify = quiet
    failures: list[str] = field(default_factory=list)

    def cores(self, cores: Sequence[Benchmark], *, route: bool = True) -> None:
        """Measure the cores. Synthesis comes last: it is slow, and would disturb the timings."""
        designs = [design for core in cores for design in core.designs]
        for design in designs:
            design.check_tools()
        for core in cores:
            row = core.rows[0]
            with self._step(f"{core.name} in floating point"):
                slot = self.store.slot(software.float_entry(row))
                slot.write(software.time_floats(row.network()))
        for design in designs:
            with self._step(design.name):
                design.run(self.store)
        self._synthesise(designs, route)

    def suite(self, cores: Sequence[Benchmark]) -> None:
        for core in cores:
            row = core.rows[0]
            with self._step(f"{core.name}'s integer model"):
                slot = self.store.slot(software.model_entry(row))
                slot.fill(partial(software.time_model, row))
            for driven in Driven.all_of(core.simulated) if core.simulated else ():
                with self._step(driven.entry.name):
                    self.store.slot(driven.entry).fill(driven.measure)
            for toplevel in TOPLEVELS.values():
                if toplevel.folder.name == core.name:
                    with self._step(f"neurocores sim {toplevel.name}"):
                        run = self.store.slot(simulators.sim_entry(toplevel))
                        run.fill(partial(simulators.time_sim, toplevel))

    def _synthesise(self, designs: Sequence[Design], route: bool) -> None:
        tasks = []
        for design in designs:
            slot, routed = self.store.slot(design.area), route and design.routed
            area = slot.read()
            if area is None or (routed and area.fits and area.fmax_mhz is None):
                tasks.append(_Task(design.name, design.job(), routed, slot))
        if tasks:
            self.notify(f"synthesising {len(tasks)} designs")
        for count, (task, failure) in enumerate(in_parallel(_synthesise, tasks, _JOBS_AT_ONCE), 1):
            self.notify(f"synthesised {count} of {len(tasks)}: {task.name}")
            if failure:
                self._fail(task.name, failure)

    @contextmanager
    def _step(self, name: str) -> Iterator[None]:
        self.notify(f"measuring {name}")
        try:
            yield
        except CheckError as error:
            self._fail(name, str(error))

    def _fail(self, name: str, reason: str) -> None:
        self.failures.append(f"{name}: {reason}")
        self.notify(f"failed: {self.failures[-1]}")


def _synthesise(task: _Task) -> str | None:
    """Store a design's area, or return the reason that it could not be measured."""
    try:
        task.slot.write(Area.of(task.job, measure(task.job, route=task.route)))
    except (CheckError, OSError) as error:
        return str(error)
    return None
