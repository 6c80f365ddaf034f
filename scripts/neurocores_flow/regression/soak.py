# SPDX-License-Identifier: Apache-2.0
"""One seed of the soak, for pytest and for sign-off alike."""

from dataclasses import dataclass
from pathlib import Path

from neurocores_flow.debug.diagnosis import diagnose
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate


@dataclass(frozen=True)
class Failure:
    checks: tuple[str, ...]  # each with its message and its replay
    trace: Path | None  # only a failed test that fails again leaves one

    def __str__(self) -> str:
        return "\n".join([*self.checks, f"waves: {self.trace or 'none'}"])


def soak(request: Request) -> Failure | None:
    """Run one seed and return its failure, if any. Only a failure is rerun with waves."""
    outcome = diagnose(simulate(request))
    if outcome.passed:
        return None
    return Failure(
        tuple(outcome.failures), outcome.save_file and outcome.save_file.with_suffix(".vcd")
    )
