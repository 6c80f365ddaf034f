"""Checks the gates whose verdicts a folder lacks, and reads them all back."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from neurocores.errors import CheckError
from neurocores_flow.jobs.store import Entry
from neurocores_flow.signoff.gate import Gate, Scope, Verdict


@dataclass(frozen=True)
class Record:
    verdict: Verdict
    seconds: float


@dataclass(frozen=True)
class Standing:
    """Of one core at one gate. It has no record until the present sources have been checked."""

    core: str
    gate: Gate
    record: Record | None

    @property
    def status(self) -> str:
        if self.record is None:
            return "not run"
        return "pass" if self.record.verdict.passed else "FAIL"


def check(scope: Scope, gate: Gate) -> Standing:
    """A tool that fails is a failed gate, but is tried again next time."""
    slot, start = scope.store.slot(_entry(scope, gate)), time.monotonic()
    if (record := slot.read()) is None:
        try:
            slot.write(record := Record(gate.check(scope), time.monotonic() - start))
        except CheckError as error:
            record = Record(Verdict(False, str(error)), time.monotonic() - start)
    return Standing(scope.core, gate, record)


def standings(
    scopes: Sequence[Scope], gates: Sequence[Gate], checked: Sequence[Standing]
) -> Iterator[Standing]:
    """Yield what is kept for the present sources, and the failures just `checked`, kept or not."""
    failed = {(each.core, each.gate.name): each for each in checked if each.status != "pass"}
    for scope in scopes:
        slots = scope.store.slots(_entry(scope, gate) for gate in gates)
        for gate, slot in zip(gates, slots, strict=True):
            yield failed.get((scope.core, gate.name), Standing(scope.core, gate, slot.read()))


def _entry(scope: Scope, gate: Gate) -> Entry[Record]:
    return Entry(f"{scope.core} {gate.name}", Record, (scope.quick, scope.seed))
