# SPDX-License-Identifier: Apache-2.0
"""Reads a simulation's results from its files. A test with no recorded pass counts as failed."""

import json
import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from neurocores_flow.jobs.process import log_tail
from neurocores_flow.reports.junit import Case, write_suite
from neurocores_flow.sim.request import Request
from neurocores_tb.env.job import COVERAGE_FILE

LOG_FILE = "sim.log"
COCOTB_FILE = "results.xml"
JUNIT_FILE = "junit.xml"
COVERAGE_CHECK = "coverage"

# How Icarus, Verilator and GHDL print an error that the HDL reports. Icarus then exits with 0.
_HDL_ERROR = re.compile(
    r"^(?:ERROR: |(?:\[\d+\] )?%Error|.*:\((?:assertion|report) (?:error|failure)\)).*",
    re.MULTILINE,
)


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
    yield from tests
    if error := _HDL_ERROR.search(log.read_text(errors="replace")):
        yield Check("simulator", f"the HDL reported an error: {error[0]}")
    elif status:
        yield Check("simulator", f"it exited with status {status}; {log_tail(log)}")
    if request.is_whole and not any(test.failure for test in tests):
        hits = read_hits(folder)
        reachable = (
            name for point in request.toplevel.all_points for name in point.names(request.build)
        )
        unhit = "; ".join(name for name in reachable if not hits.get(name))
        yield Check(COVERAGE_CHECK, f"bins not hit: {unhit}" if unhit else None)


def _cocotb_checks(path: Path) -> Iterator[Check]:
    try:
        cases = list(ET.parse(path).iter("testcase"))
    except (OSError, ET.ParseError):
        return
    for case in cases:
        problems = [each for each in case if each.tag in ("failure", "error", "skipped")]
        failure = (problems[0].get("message") or problems[0].tag) if problems else None
        yield Check(case.attrib["name"], failure, float(case.attrib["time"]), is_test=True)
