# SPDX-License-Identifier: Apache-2.0
"""Turns designs into pytest tests: one for each cocotb test of each run."""

import hashlib
import json
import uuid
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pytest
from filelock import FileLock

from neurocores_flow.debug.diagnosis import diagnose
from neurocores_flow.regression.draws import draw
from neurocores_flow.regression.matrix import matrix
from neurocores_flow.regression.shard_result import COVERAGE_PROPERTY
from neurocores_flow.regression.soak import soak
from neurocores_flow.sim.cocotb_variables import ignored_notes
from neurocores_flow.sim.outcome import COVERAGE_CHECK
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate
from neurocores_tb.env import Toplevel
from neurocores_tb.env.folders import load_toplevels

_SOAK = "soak"
_SESSION = pytest.StashKey[str]()


@dataclass(frozen=True)
class SimulationCase:
    """One pytest test: a cocotb test of a run, the run's coverage, or a whole soak run."""

    run: Request
    name: str

    def __str__(self) -> str:
        run = self.run
        changes = run.build.changes(run.toplevel.build).replace(" ", ",")
        seed = f"-seed{run.seed}" if self.name == _SOAK else ""
        build = changes or run.test or "default"
        return f"{run.toplevel.name}-{run.simulator}-{build}{seed}:{self.name}"


def simulation_tests(designs: str | Path | Iterable[Toplevel]) -> type:
    """Return a pytest class that runs every test of some designs, on every simulator.

    `designs` is a folder with a `testbench.py`, or the toplevels themselves. Give the class a
    name that starts with `Test`. The selected tests of one build and simulator share a simulation.
    """
    toplevels = load_toplevels(designs) if isinstance(designs, str | Path) else list(designs)
    for note in ignored_notes("pytest"):
        warnings.warn(note, stacklevel=2)

    class Simulations:
        def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
            option = metafunc.config.getoption  # these two exist only if our plugin is loaded
            first, count = option("first_seed", 1), option("seeds", None) or 0
            cases = list(_cases(toplevels, range(first, first + count)))
            metafunc.parametrize("case", cases, ids=str)

        def test(self, case: SimulationCase, request: pytest.FixtureRequest) -> None:
            if failure := soak(case.run) if case.name == _SOAK else _failure(case, request.node):
                pytest.fail(str(failure), pytrace=False)

    return Simulations


def case_of(item: pytest.Item) -> SimulationCase | None:
    """Return what a pytest test simulates, or None if `simulation_tests` did not make it."""
    case = item.callspec.params.get("case") if hasattr(item, "callspec") else None
    return case if isinstance(case, SimulationCase) else None


def _cases(toplevels: list[Toplevel], soak_seeds: range) -> Iterator[SimulationCase]:
    for toplevel in toplevels:
        for seed in soak_seeds:
            yield SimulationCase(draw(toplevel, seed), _SOAK)
        for run in [] if soak_seeds else matrix(toplevel):
            for name in (*(test.__name__ for test in run.tests), COVERAGE_CHECK):
                yield SimulationCase(run, name)


def _failure(case: SimulationCase, item: pytest.Item) -> str:
    """Return why a test failed, or "". A build error or an HDL error fails each test of its run."""
    cases = filter(None, map(case_of, item.session.items))
    selected = [each.name for each in cases if each.run is case.run]
    run = case.run
    if COVERAGE_CHECK not in selected:  # coverage takes all of the tests
        run = replace(run, test=f"^({'|'.join(selected)})$")
    result = _simulate_once(run, item)
    failures: dict[str, str] = result["failures"]
    if case.name == COVERAGE_CHECK:
        item.user_properties.append((COVERAGE_PROPERTY, (run.toplevel.name, result["hits"])))
        return "\n".join(failures.values())
    others = {COVERAGE_CHECK, *(test.__name__ for test in run.tests)} - {case.name}
    return "\n".join(text for name, text in failures.items() if name not in others)


def _simulate_once(run: Request, item: pytest.Item) -> dict[str, Any]:
    """Simulate once in a pytest session. Its xdist workers share the result through a file."""
    session = getattr(item.config, "workerinput", {}).get("testrunuid")
    session = session or item.config.stash.setdefault(_SESSION, uuid.uuid4().hex)
    facts = (item.nodeid.partition("[")[0], run.simulator, run.build, run.test)
    key = hashlib.sha256(repr(facts).encode()).hexdigest()[:12]
    path = run.build_dir / "pytest" / f"{run.toplevel.name}-{key}.json"
    with FileLock(path.with_suffix(".lock")):
        result: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}
        if result.get("session") != session:
            outcome = diagnose(simulate(run), view=False)
            failures = {each.name: outcome.explain(each) for each in outcome.checks if each.failure}
            result = {"session": session, "failures": failures, "hits": outcome.hits}
            path.with_suffix(".new").write_text(json.dumps(result))
            path.with_suffix(".new").replace(path)
    return result
