"""A pytest plugin: fails the regression on a bin that no configuration of the matrix hit."""

from collections import Counter, defaultdict

import pytest

from neurocores_flow.request import SIMULATORS, Request
from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.toplevel import Configuration

PROPERTY = "coverage"


def matrix(toplevel):
    """Every run of a toplevel in the regression."""
    return [
        Request(toplevel=toplevel, simulator=simulator, build=each.build, test=each.test)
        for each in (Configuration(toplevel.build), *toplevel.matrix)
        for simulator in (["verilator"] if each.large else SIMULATORS[toplevel.language])
    ]


class CoverageGate:
    def __init__(self):
        self.runs = Counter()
        self.hits = defaultdict(Counter)

    def pytest_runtest_logreport(self, report):
        found = dict(report.user_properties).get(PROPERTY)
        if found and report.when == "call" and report.passed:
            name, hits = found
            self.runs[name] += 1
            self.hits[name].update(hits)

    def verdicts(self):
        """A line for each toplevel that ran, and whether it fails the gate."""
        for name, runs in sorted(self.runs.items()):
            toplevel = TOPLEVELS[name]
            planned = [each for point in toplevel.plan for each in point.names()]
            unhit = [each for each in planned if not self.hits[name][each]]
            line = f"{name}: {len(planned) - len(unhit)} of {len(planned)} bins"
            if runs < len(matrix(toplevel)):
                yield f"{line}; not judged, as only part of its matrix ran and passed", False
            else:
                yield "; NOT HIT ".join([line, *unhit]), bool(unhit)

    def pytest_sessionfinish(self, session):
        if any(fails for _, fails in self.verdicts()):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        if self.runs:
            terminalreporter.section("functional coverage, merged over the matrix")
        for line, fails in self.verdicts():
            terminalreporter.line(line, red=fails)
