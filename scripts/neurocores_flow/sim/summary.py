# SPDX-License-Identifier: Apache-2.0
"""The report that `neurocores sim` prints."""

import os
from collections.abc import Iterator

from rich.text import Text

from neurocores_flow.sim.outcome import JUNIT_FILE, LOG_FILE, Outcome


def summary(outcome: Outcome) -> Iterator[Text]:
    request = outcome.request
    yield Text(f"{request.toplevel.name} on {request.simulator}, seed {request.seed}", "bold")
    yield Text(request.build.text() + "\n", "dim")
    for check in outcome.checks:
        verdict = ("FAIL", "red") if check.failure else ("pass", "green")
        time = f"{check.seconds:6.1f} s" if check.is_test else ""
        yield Text.assemble("  ", verdict, f"  {check.name:<18}{time}".rstrip())
    if any(check.is_test for check in outcome.checks):
        yield from _coverage(outcome)
    for failure in outcome.failures:
        yield Text.assemble("\n", ("FAIL ", "red"), failure)
    for check in outcome.checks:
        if check.stages and not check.failure:
            yield Text(f"\n{check.name} passed, but a probe differs; is the probe right?", "yellow")
            yield Text(check.stages[0].replace("first wrong stage: ", "  "))
    folder = os.path.relpath(outcome.folder)
    yield Text(f"\n{LOG_FILE} and {JUNIT_FILE} are in {folder}", "dim")
    failed = len(outcome.failures)
    yield Text(
        f"{len(outcome.checks) - failed} passed, {failed} failed", "red" if failed else "green"
    )


def _coverage(outcome: Outcome) -> Iterator[Text]:
    request = outcome.request
    yield Text("\nFunctional coverage: bins hit, of those that this build can reach", "bold")
    hit, reachable, unreachable = 0, 0, []
    for point in request.toplevel.all_points:
        names = point.names(request.build)
        count = sum(bool(outcome.hits.get(name)) for name in names)
        hit, reachable = hit + count, reachable + len(names)
        unreachable += [name for name in point.names() if name not in names]
        unhit = [name.split(": ", 1)[1] for name in names if not outcome.hits.get(name)]
        missing = f"   not hit: {'; '.join(unhit)}" if unhit else ""
        if names:
            yield Text(f"  {point.name:<14}{count:3} of {len(names)}{missing}")
    yield Text(f"  {'total':<14}{hit:3} of {reachable} ({hit * 100 // reachable}%)")
    if unreachable:
        need = "1 bin needs" if len(unreachable) == 1 else f"{len(unreachable)} bins need"
        yield Text(f"  {need} other parameters: {'; '.join(unreachable)}", "dim")
