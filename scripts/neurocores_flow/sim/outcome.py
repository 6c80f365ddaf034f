# SPDX-License-Identifier: Apache-2.0
"""Reads a simulation's results from its files. A test with no recorded pass counts as failed."""

import json
import os
import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from neurocores_flow.jobs.process import log_tail
from neurocores_flow.reports.junit import Case, write_suite
from neurocores_flow.sim.hdl_errors import HdlError, first_error, timed_errors
from neurocores_flow.sim.request import Request
from neurocores_tb.env.job import COVERAGE_FILE, read_starts

LOG_FILE = "sim.log"
COCOTB_FILE = "results.xml"
JUNIT_FILE = "junit.xml"
COVERAGE_CHECK = "coverage"

_FRAME = re.compile(r'^[ |]*File "(.+)", line (\d+), in ', re.MULTILINE)
_OWN_CHECK = re.compile(r"at \d+ ns: ")  # how `fail` starts its message


@dataclass(frozen=True)
class Check:
    """A test, or a condition on the run as a whole."""

    name: str
    failure: str | None = None
    seconds: float = 0.0
    is_test: bool = False
    stages: tuple[str, ...] = ()  # lines that say where the probes first differ, or stopped
    replay: str | None = None  # a command that was seen to fail in the same way

    @property
    def failed_test(self) -> bool:
        return self.is_test and bool(self.failure)


@dataclass(frozen=True)
class Outcome:
    request: Request
    folder: Path
    checks: tuple[Check, ...]
    hits: dict[str, int]  # by the name of the bin
    rebuilt: bool
    trace: Path | None = None
    save_file: Path | None = None  # for GTKWave; of this run, or of a replay of its failure
    notes: tuple[str, ...] = ()

    def check(self, name: str) -> Check:
        """Return the check of this name, or a failed one if the run never came to it."""
        return next((each for each in self.checks if each.name == name), Check(name, "not run"))

    @property
    def passed(self) -> bool:
        return not any(check.failure for check in self.checks)

    @property
    def failures(self) -> list[str]:
        return [self.explain(check) for check in self.checks if check.failure]

    def explain(self, check: Check) -> str:
        request = self.request.replay(check.name) if check.is_test else self.request
        replay = f"  replay: {check.replay or request.command()}"
        return "\n".join([f"{check.name}: {check.failure}", *check.stages, replay])

    def write_junit(self) -> None:
        title = f"{self.request.toplevel.name}.{self.request.simulator}"
        cases = [
            Case(f"{title}::{each.name}", each.failure and self.explain(each), each.seconds)
            for each in self.checks
        ]
        write_suite(self.folder / JUNIT_FILE, title, cases)


def read_hits(folder: Path) -> dict[str, int]:
    path = folder / COVERAGE_FILE
    hits: dict[str, int] = json.loads(path.read_bytes()) if path.exists() else {}
    return hits


def judge(request: Request, folder: Path, status: int | None) -> Iterator[Check]:
    """Yield a run's checks. `status` is the simulator's exit status, or None if it was killed."""
    log = folder / LOG_FILE
    if status is None:
        hang = f"time-out: simulation time stood still for {request.timeout:g} s"
        yield Check("simulator", f"{hang}; {log_tail(log, 3)}")
        return
    found = {check.name: check for check in _cocotb_checks(folder / COCOTB_FILE)}
    if not found:
        yield Check("simulator", f"no test ran; {log_tail(log)}")
        return
    names = [test.__name__ for test in request.tests]
    tests = [found.get(name, Check(name, "it did not run", is_test=True)) for name in names]
    text = log.read_text(errors="replace")
    error = first_error(text)
    fired = _first_in_each_test(folder, text) if error else {}
    sources = {path.name: _short(path) for path in request.toplevel.source_files}
    for index, test in enumerate(tests):
        if test.name in fired:
            failures = fired[test.name].describe(sources), test.failure
            tests[index] = replace(test, failure="\n  then ".join(filter(None, failures)))
    yield from tests
    if error and not fired:
        yield Check("simulator", f"the HDL reported an error: {error}")
    elif status and not (fired and status == 1):  # Verilator exits with 1 after an assertion
        yield Check("simulator", f"it exited with status {status}; {log_tail(log)}")
    if request.is_whole and not any(test.failure for test in tests):
        hits = read_hits(folder)
        reachable = (
            name for point in request.toplevel.all_points for name in point.names(request.build)
        )
        unhit = "; ".join(name for name in reachable if not hits.get(name))
        yield Check(COVERAGE_CHECK, f"bins not hit: {unhit}" if unhit else None)


def _first_in_each_test(folder: Path, log: str) -> dict[str, HdlError]:
    """Return the HDL's first error in each test that had one, by the test's name."""
    starts, found = read_starts(folder), dict[str, HdlError]()
    for error in timed_errors(log, starts[0].step) if starts else ():
        begun = [each for each in starts if each.time < error.time] or starts[:1]
        found.setdefault(begun[-1].test, error)
    return found


def _short(path: Path) -> str:
    return os.fspath(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _failure(problem: ET.Element) -> str:
    """Return a check's message as it is, and any other exception's with its type and place."""
    message, kind = problem.get("message", ""), problem.get("type")
    frames = _FRAME.findall(problem.text or "")
    if not (kind and frames) or (kind == "AssertionError" and _OWN_CHECK.match(message)):
        return message or problem.tag
    if kind == "BdbQuit":
        return "the debugger quit; a breakpoint needs a terminal, which PDB=1 or --pdb gives"
    outside_libraries = [each for each in frames if not re.search(r"/lib/python3|^<", each[0])]
    file, line = (outside_libraries or frames)[-1]
    return f"{kind} at {_short(Path(file))}:{line}" + (f": {message}" if message else "")


def _cocotb_checks(path: Path) -> Iterator[Check]:
    try:
        cases = list(ET.parse(path).iter("testcase"))
    except (OSError, ET.ParseError):
        return
    for case in cases:
        problems = [each for each in case if each.tag in ("failure", "error", "skipped")]
        failure = _failure(problems[0]) if problems else None
        yield Check(case.attrib["name"], failure, float(case.attrib["time"]), is_test=True)
