# SPDX-License-Identifier: Apache-2.0
"""Follows up a run: it finds a short replay for a failure, its first wrong stage, and its waves."""

import re
from dataclasses import replace

from neurocores_flow.debug.findings import Finding, find
from neurocores_flow.debug.save_file import missing_signals, write_save_file
from neurocores_flow.debug.stages import Comparison
from neurocores_flow.debug.view import is_long
from neurocores_flow.sim.builds import Notify, quiet
from neurocores_flow.sim.outcome import Check, Outcome
from neurocores_flow.sim.runner import simulate

_MAX_REPLAYS = 3  # failed tests that are run again, until one shows a wrong stage
_TIME = re.compile(r"at (\d+) ns")


def diagnose(outcome: Outcome, notify: Notify = quiet, *, view: bool = True) -> Outcome:
    """Return the outcome with its failures explained. A pass without waves costs nothing.

    With `view`, it also writes what GTKWave opens, and names it in `save_file`.
    """
    if outcome.trace:
        notify("comparing the probes")
        outcome = _read_trace(outcome, view=view)
    else:
        for check in [each for each in outcome.checks if each.failed_test][:_MAX_REPLAYS]:
            notify(f"replaying {check.name} with waves")
            again = _replay(outcome, check, notify)
            if again is None:
                continue
            again = _read_trace(again, view=view, only=check.name)
            explained = replace(again.check(check.name), seconds=check.seconds)
            explained = replace(explained, replay=again.request.replay(check.name).command())
            checks = tuple(explained if each is check else each for each in outcome.checks)
            outcome = replace(outcome, checks=checks, notes=again.notes)
            if explained.stages or not outcome.save_file:
                outcome = replace(outcome, save_file=again.save_file)
            if explained.stages:
                break
    outcome.write_junit()
    return outcome


def _replay(outcome: Outcome, check: Check, notify: Notify) -> Outcome | None:
    """Run a failed test again with waves: alone if it then fails in the same way.

    A design's memories outlast a reset, so a failure may need the tests that ran before it.
    """
    request = replace(outcome.request, waves=True)
    alone = replace(request, test=f"^{check.name}$", until=None)
    for each in (alone, request.replay(check.name)):
        again = simulate(each, notify)
        failures = [_TIME.sub("", one.failure or "") for one in (check, again.check(check.name))]
        if failures[0] == failures[1] and again.trace:
            return again
    return None


def _read_trace(outcome: Outcome, *, view: bool, only: str | None = None) -> Outcome:
    assert outcome.trace is not None
    if not any(
        each.is_test for each in outcome.checks
    ):  # a simulator that died leaves half a trace
        return outcome
    comparison = Comparison(outcome.request, outcome.trace)
    tests = [each for each in outcome.checks if each.is_test]
    findings = {each.name: find(comparison, each.name, each.failure or "") for each in tests}
    checks = tuple(
        replace(each, stages=tuple(findings[each.name].lines)) if each.is_test else each
        for each in outcome.checks
    )
    notes = [f"the trace has no signal {each}" for each in missing_signals(comparison)]
    outcome = replace(outcome, checks=checks, notes=tuple(notes))
    if not view:
        return outcome
    wanted = only or outcome.request.until
    shown = max(
        tests,
        key=lambda each: (each.name == wanted, bool(each.failure), bool(findings[each.name].focus)),
    )
    finding, path = findings[shown.name], outcome.folder / f"{outcome.request.toplevel.name}.gtkw"
    write_save_file(comparison, path, _marker(shown, finding), finding.focus)
    if is_long(comparison):
        notes.append(f"the run is long, so its waves are cut down; {outcome.trace} has them all")
    return replace(outcome, save_file=path, notes=tuple(notes))


def _marker(check: Check, finding: Finding) -> int | None:
    if finding.focus:
        return finding.focus.time
    failed_at = _TIME.match(check.failure or "")
    return int(failed_at[1]) if failed_at else None
