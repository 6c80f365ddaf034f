# SPDX-License-Identifier: Apache-2.0
"""A design's simulations on Verilator with code coverage enabled. Each result is stored."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from neurocores.errors import CheckError
from neurocores_flow.jobs.cache import run_once
from neurocores_flow.jobs.fingerprint import hash_folders, project_folders
from neurocores_flow.jobs.pool import in_parallel
from neurocores_flow.jobs.store import Entry, Slot
from neurocores_flow.signoff.covered.converted import Converted
from neurocores_flow.signoff.gate import Row, Scope, Section
from neurocores_flow.sim.builds import build_folder, write_files
from neurocores_flow.sim.commands import commands
from neurocores_flow.sim.outcome import Check
from neurocores_flow.sim.request import Request, Variant
from neurocores_flow.sim.runner import simulate

# As one file, a simulation compiles in less time than its precompiled headers alone would take.
_ONE_FILE = ("--output-split", "0", "--output-split-cfuncs", "2000")
_COUNTING = ("--coverage-line", "--coverage-toggle", *_ONE_FILE)
_COUNTS = "coverage.dat"  # Verilator writes it at the end of a run


@dataclass(frozen=True)
class _StoredRun:
    checks: tuple[Check, ...]
    hits: dict[str, int]


@dataclass(frozen=True)
class Run:
    request: Request
    checks: tuple[Check, ...]
    hits: dict[str, int]  # by the name of the bin
    counts: Path  # Verilator's coverage.dat
    verilog: Path | None  # the counted Verilog, if it was converted from VHDL

    @property
    def passed(self) -> bool:
        return not any(check.failure for check in self.checks)


def requests(scope: Scope) -> Iterator[Request]:
    """Yield the runs of the design and its blocks: two seeds, the matrix and the vectors."""
    for toplevel in scope.toplevels:
        default = Request(
            toplevel=toplevel,
            simulator="verilator",
            build=toplevel.build,
            seed=scope.seed,
            build_dir=scope.build_dir,
        )
        yield default
        if scope.quick:
            return
        yield replace(default, seed=scope.seed + 1)
        for each in toplevel.matrix:
            yield replace(default, build=each.build, test=each.test)
        for test in toplevel.blank_tests:
            yield replace(default, test=test.__name__)
        if toplevel.replay:
            vectors = toplevel.folder / "vectors"
            yield replace(default, build=toplevel.replay.fit(vectors), vectors=vectors)


def label(request: Request) -> str:
    changes = request.build.changes(request.toplevel.build) or request.test or "default"
    return (
        f"{request.toplevel.name} {'vectors' if request.vectors else changes}, seed {request.seed}"
    )


def runs(scope: Scope) -> list[Run]:
    asked = list(requests(scope))
    slots = [_slot(scope, each) for each in asked]
    missing = [each for each, slot in zip(asked, slots, strict=True) if slot.read() is None]
    scope.notify(f"{len(missing)} runs to go")
    for done, (request, (kept, files)) in enumerate(in_parallel(_count, missing), 1):
        slot = slots[asked.index(request)]
        slot.folder.mkdir(parents=True, exist_ok=True)
        for path in files:
            shutil.copy(path, slot.path.with_suffix(path.suffix))
        slot.write(kept)
        scope.notify(f"{len(missing) - done} runs to go")
    return list(map(_read, asked, slots))


def runs_section(made: Sequence[Run]) -> Section:
    rows = []
    for run in made:
        tests = [check for check in run.checks if check.is_test]
        passed = f"{sum(not check.failure for check in tests)} of {len(tests)}"
        failures = [f"{check.name}: {check.failure}" for check in run.checks if check.failure]
        if failures:
            failures.append(f"replay: {run.request.command()}")
        rows.append(Row((label(run.request), passed, "\n".join(failures)), failing=not run.passed))
    return Section("Runs on Verilator", ("run", "tests passed", "failures"), rows)


def _slot(scope: Scope, request: Request) -> Slot[_StoredRun]:
    facts = (request.build, request.seed, request.test, bool(request.vectors), _COUNTING)
    entry = Entry(f"{request.toplevel.name} counted", _StoredRun, facts)
    return scope.store.slot(entry)


def _count(request: Request) -> tuple[_StoredRun, list[Path]]:
    """Simulate. Also return the files to keep: Verilator's counts, and any converted Verilog."""
    is_vhdl = request.toplevel.language == "VHDL"
    variant = _converted(request) if is_vhdl else Variant(compile_args=_COUNTING)
    outcome = simulate(replace(request, variant=variant))
    if not (outcome.folder / _COUNTS).exists():
        raise CheckError("\n".join([f"{label(request)} wrote no coverage data", *outcome.failures]))
    return _StoredRun(outcome.checks, outcome.hits), [outcome.folder / _COUNTS, *variant.netlist]


def _read(request: Request, slot: Slot[_StoredRun]) -> Run:
    kept = slot.read()
    assert kept is not None
    verilog = slot.path.with_suffix(".v") if request.toplevel.language == "VHDL" else None
    return Run(request, kept.checks, kept.hits, slot.path.with_suffix(".dat"), verilog)


def _converted(request: Request) -> Variant:
    """Convert the VHDL, and turn coverage off for the nets that GHDL adds, to save time."""
    recipe = commands(request).recipe
    assert recipe.conversion is not None
    facts = recipe.folder.name, hash_folders(project_folders())
    folder = build_folder(request.build_dir, "converted", facts, [])
    conversion, uncounted = replace(recipe.conversion, folder=folder), folder / "uncounted.vlt"

    def convert() -> None:
        write_files(recipe.files, folder)
        verilog = conversion.run()
        lines = Converted.read(verilog, conversion.sources).own_nets
        rules = "".join(f'coverage_off -file "{verilog}" -lines {line}\n' for line in lines)
        uncounted.write_text(f"`verilator_config\n{rules}")

    run_once(folder / "done", convert)
    return Variant(netlist=(conversion.verilog,), compile_args=(*_COUNTING, str(uncounted)))
