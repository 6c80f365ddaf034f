# SPDX-License-Identifier: Apache-2.0
"""The speed of the simulators, and the time that each testbench takes."""

import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from neurocores.errors import CheckError
from neurocores_flow.bench.clock import cpu_seconds, processor
from neurocores_flow.bench.designs import Row
from neurocores_flow.bench.figures import Run, Simulation
from neurocores_flow.jobs.store import Entry
from neurocores_flow.sim.builds import build_once, quiet
from neurocores_flow.sim.commands import commands
from neurocores_flow.sim.request import SIMULATORS, Request
from neurocores_flow.tools import cache_folder
from neurocores_flow.verify import harness, testbench
from neurocores_flow.verify.checked import checked
from neurocores_tb.catalogue import CORES
from neurocores_tb.env import Toplevel
from neurocores_tb.shell.batch import Batch, Streamed

HARNESS = "harness"
MAX_SIM_SECONDS = 60

MIN_SECONDS = 2.0  # of streaming, so that jitter in the start-up time is negligible
_FIRST_ROWS = 2
_MAX_GROWTH = 16


@dataclass(frozen=True)
class Driven:
    """A core on the C++ harness, or on a simulator under cocotb."""

    row: Row
    simulator: str

    @classmethod
    def all_of(cls, row: Row) -> list["Driven"]:
        simulators = SIMULATORS[CORES[row.core].language]
        return [cls(row, each) for each in (HARNESS, *sorted(simulators, reverse=True))]

    @property
    def entry(self) -> Entry[Simulation]:
        return Entry(f"{self.row.name}, {self.simulator}", Simulation, processor())

    def measure(self) -> Simulation:
        """Measure the rate from the difference between a short run and a long one."""
        with tempfile.TemporaryDirectory() as name:
            folder, rows = Path(name), _FIRST_ROWS
            self._run(folder, rows)  # the first run builds the simulation
            start, first_cycles = self._run(folder, rows)
            seconds, cycles = start, first_cycles
            while (extra := seconds - start) < MIN_SECONDS:
                rows *= int(2 * MIN_SECONDS / max(extra, 2 * MIN_SECONDS / _MAX_GROWTH))
                seconds, cycles = self._run(folder, rows)
        return Simulation(start, (cycles - first_cycles) / extra)

    def _run(self, folder: Path, rows: int) -> tuple[float, int]:
        """Return the CPU seconds of a run, and the cycles from its first result to its last."""
        network = self.row.network()
        batch = network.batch(self.row.lanes, rows)
        before = cpu_seconds()
        streamed = self._stream(batch, folder)
        seconds = cpu_seconds() - before
        checked(network.estimator, batch, streamed)
        return seconds, streamed.ends[-1] - streamed.ends[0]

    def _stream(self, batch: Batch, folder: Path) -> Streamed:
        if self.simulator == HARNESS:
            return harness.stream(batch, self.row.rtl_dir, cache_folder() / "build", quiet)
        request = Request(
            toplevel=replace(CORES[self.row.core], rtl_dir=self.row.rtl_dir),
            simulator=self.simulator,
            build=batch.build,
            build_dir=folder,
        )
        return testbench.stream(batch, request, folder, quiet)[0]


def sim_entry(toplevel: Toplevel) -> Entry[Run]:
    return Entry(f"{toplevel.name} sim", Run, processor())


def time_sim(toplevel: Toplevel) -> Run:
    """Time `neurocores sim`, with its simulation already built."""
    command = [Path(sys.executable).with_name("neurocores"), Path("sim"), Path(toplevel.name)]
    with tempfile.TemporaryDirectory() as name:
        request = Request.parse(toplevel.name, build_dir=Path(name, "build"))
        build_once(commands(request).recipe, quiet)
        cpu, start = cpu_seconds(), time.monotonic()
        done = subprocess.run(command, cwd=name, capture_output=True, check=False)
        run = Run(cpu_seconds() - cpu, time.monotonic() - start)
    if done.returncode:
        raise CheckError(f"it fails; run `neurocores sim {toplevel.name}`")
    return run
