# SPDX-License-Identifier: Apache-2.0
"""The stored measurements of the current sources, and the targets that they miss."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import TypeAdapter

from neurocores_flow.bench import simulators, software
from neurocores_flow.bench.clock import processor
from neurocores_flow.bench.designs import Benchmark
from neurocores_flow.bench.figures import Figures, ModelRates, Rates, Run, Simulation
from neurocores_flow.bench.simulators import MAX_SIM_SECONDS, Driven
from neurocores_flow.bench.targets import MET, MISSED, UNKNOWN
from neurocores_flow.jobs.store import Store
from neurocores_tb.catalogue import TOPLEVELS


@dataclass(frozen=True)
class Results:
    processor: str
    designs: dict[str, Figures]  # by the design's name
    floats: dict[str, Rates | None]  # by core
    models: dict[str, ModelRates | None]
    simulators: dict[str, dict[str, Simulation | None]]  # by design, then by simulator
    testbenches: dict[str, Run | None]  # by toplevel

    @classmethod
    def of(cls, store: Store, cores: Sequence[Benchmark]) -> Self:
        now = store.conditions()  # hash the sources once, and not for every entry
        store = Store(store.folder, lambda: now)
        names = [core.name for core in cores]
        return cls(
            processor(),
            {design.name: design.figures(store) for core in cores for design in core.designs},
            {core.name: store.read(software.float_entry(core.rows[0])) for core in cores},
            {core.name: store.read(software.model_entry(core.rows[0])) for core in cores},
            {
                row.name: {each.simulator: store.read(each.entry) for each in Driven.all_of(row)}
                for row in (core.simulated for core in cores)
                if row
            },
            {
                name: store.read(simulators.sim_entry(toplevel))
                for name, toplevel in TOPLEVELS.items()
                if toplevel.folder.name in names
            },
        )

    def json(self) -> bytes:
        return TypeAdapter(Results).dump_json(self, indent=2) + b"\n"

    def design_misses(self, cores: Sequence[Benchmark]) -> Iterator[str]:
        for design in (design for core in cores for design in core.designs):
            figures = self.designs[design.name]
            for target in design.targets:
                if target.verdict(target.quantity.read(figures)) == MISSED:
                    yield f"{design.name}: {target}, but it is {target.quantity.show(figures)}"
            if figures.area and design.is_ours:
                if not figures.area.fits:
                    yield f"{design.name}: it does not fit the {design.part.title}"
                for memory in figures.area.accidents:
                    yield f"{design.name}: the memory {memory} fell into flip-flops"

    def suite_misses(self) -> Iterator[str]:
        for name, run in self.testbenches.items():
            if run_verdict(run) == MISSED:
                yield f"{name}: its testbench takes {MAX_SIM_SECONDS} s or more"


def run_verdict(run: Run | None) -> str:
    if run is None:
        return UNKNOWN
    return MET if run.cpu_seconds < MAX_SIM_SECONDS else MISSED
