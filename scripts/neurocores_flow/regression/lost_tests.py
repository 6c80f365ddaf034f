# SPDX-License-Identifier: Apache-2.0
"""A pytest plugin for the controller: each collected test is reported, or the run fails."""

import json
from collections.abc import Generator, Sequence
from dataclasses import asdict, replace
from typing import Any

import pytest

from neurocores_flow.regression.shard_result import (
    COVERAGE_PROPERTY,
    CaseResult,
    Hits,
    ShardResult,
    fingerprint,
)
from neurocores_flow.regression.shards import Shard

SUITE = pytest.StashKey[list[str]]()  # the tests of all shards, where they were collected


class LostTestCheck:
    def __init__(self, config: pytest.Config, shard: Shard | None) -> None:
        self.config, self.shard = config, shard
        self.sources = fingerprint(config.rootpath) if shard else ""
        self.suite: Sequence[str] = ()
        self.collected: set[str] = set()
        self.running: dict[str, CaseResult] = {}
        self.results: dict[str, CaseResult] = {}
        self.worker_died = False
        if shard:
            name = f"{shard.number}-of-{shard.count}.json"
            self.file = config.invocation_params.dir / config.option.shard_dir / name
            if not config.option.collectonly:
                self.file.unlink(missing_ok=True)  # an earlier run's must not pass for this one's

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        if not self.config.option.collectonly:
            self.collected.update(item.nodeid for item in session.items)
        return (yield)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self.collected.update(ids)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        self.worker_died |= error is not None
        self.suite = getattr(node, "workeroutput", {}).get("suite", self.suite)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """A test has a result once it has failed, or has been torn down."""
        result = self.running.get(report.nodeid, CaseResult("passed", 0.0))
        result = replace(result, seconds=result.seconds + report.duration)
        if not report.passed and result.outcome != "failed":
            outcome: Any = report.outcome
            result = replace(result, outcome=outcome, message=report.longreprtext)
        if hits := dict[str, Any](report.user_properties).get(COVERAGE_PROPERTY):
            result = replace(result, hits=Hits(*hits))
        self.running[report.nodeid] = result
        if report.failed or report.when == "teardown":
            self.results[report.nodeid] = result

    @pytest.hookimpl(trylast=True)  # so that the status is final
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if lost := sorted(self.collected - self.results.keys()):
            # After -x, an interrupt or a file that does not import, it is plain why.
            if self.worker_died or session.exitstatus == pytest.ExitCode.OK:
                self._print_lost(lost)
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
        if self.shard and not self.config.option.collectonly:
            suite = self.config.stash.get(SUITE, self.suite)
            if suite and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
                status = pytest.ExitCode.TESTS_FAILED if self.worker_died else pytest.ExitCode.OK
                session.exitstatus = status  # there are more shards than tests
            shard_result = ShardResult(
                self.shard, self.sources, suite, self.results, int(session.exitstatus)
            )
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.write_text(json.dumps(asdict(shard_result)))

    def _print_lost(self, lost: Sequence[str]) -> None:
        """Print the lost tests at once, as pytest prints no summary after an internal error."""
        writer = self.config.get_terminal_writer()
        writer.line()
        writer.sep("=", f"{len(lost)} of {len(self.collected)} tests have no result", red=True)
        for test in lost:
            writer.line(f"LOST {test}", red=True)
