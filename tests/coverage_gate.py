"""A pytest plugin: fails the regression on a bin that no configuration of the matrix hit."""

import pytest

from neurocores_flow.regression.matrix import merged_coverage
from neurocores_flow.regression.shard_result import COVERAGE_PROPERTY


class CoverageGate:
    def __init__(self):
        self.passes = []

    def pytest_runtest_logreport(self, report):
        found = dict(report.user_properties).get(COVERAGE_PROPERTY)
        if found and report.when == "call" and report.passed:
            self.passes.append(found)

    def pytest_sessionfinish(self, session):
        if any(each.fails for each in merged_coverage(self.passes)):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        if self.passes:
            terminalreporter.section("functional coverage, merged over the matrix")
        for each in merged_coverage(self.passes):
            terminalreporter.line(str(each), red=each.fails)
