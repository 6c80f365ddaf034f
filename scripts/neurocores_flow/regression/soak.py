# SPDX-License-Identifier: Apache-2.0
"""One seed of the soak, for pytest and for sign-off alike."""

from dataclasses import dataclass, replace
from pathlib import Path

from neurocores_flow.sim.outcome import Check, Outcome
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate
from neurocores_flow.sim.waves import write_save_file


@dataclass(frozen=True)
class Failure:
    checks: tuple[str, ...]  # each with its message
    replay: str
    trace: Path | None  # a design that does not build leaves none

    def __str__(self) -> str:
        return "\n".join([*self.checks, f"replay: {self.replay}", f"waves: {self.trace or 'none'}"])


def soak(request: Request) -> Failure | None:
    """Run one seed and return its failure, if any. Only a failure is rerun with waves."""
    outcome = simulate(request)
    if not (failed := [check for check in outcome.checks if check.failure]):
        return None
    again = _with_waves(request, failed[0])
    # A simulator that crashed or was ended has not closed its trace.
    if again.trace and not any(check.name == "simulator" for check in again.checks):
        write_save_file(again)
    checks = [f"{check.name}: {check.failure}" for check in failed]
    if again.passed:
        checks.append(f"it passed when run again; the failure is in {outcome.folder}")
    return Failure(tuple(checks), again.request.command(), again.trace)


def _with_waves(request: Request, check: Check) -> Outcome:
    """Rerun the failed test alone, or all tests if it fails only after the earlier ones."""
    if check.is_test:
        alone = simulate(replace(request, test=f"^{check.name}$", waves=True))
        if not alone.passed:
            return alone
    return simulate(replace(request, waves=True))
