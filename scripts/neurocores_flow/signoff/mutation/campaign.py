"""Tries the control and each mutant, and then tries to prove each survivor equivalent."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from neurocores.errors import CheckError
from neurocores_flow.request import Request
from neurocores_flow.signoff import netlist
from neurocores_flow.signoff.gate import Scope
from neurocores_flow.signoff.mutation import proof, trial
from neurocores_flow.signoff.mutation.circuit import Circuit
from neurocores_flow.signoff.mutation.mutants import (
    NETLIST,
    OVERRUN,
    WRAPPER,
    Mutant,
    combine,
    draw,
)
from neurocores_flow.signoff.mutation.trial import Trial
from neurocores_flow.signoff.netlist import Design
from neurocores_flow.simulate import simulate
from neurocores_flow.store import Entry, python_files

T = TypeVar("T")

# A mutant's run ends at twice the control's cycles and these, well after any watchdog.
_SPARE_CYCLES = 100_000


@dataclass(frozen=True)
class Fate:
    mutant: Mutant
    trial: Trial
    proved: bool = False


@dataclass(frozen=True)
class _Proof:
    found: bool


def decisive_files(scope: Scope) -> list[Path]:
    return [*scope.tested_files, Path(netlist.__file__), *python_files(Path(__file__).parent)]


class Campaign:
    def __init__(self, scope: Scope, test: str | None = None) -> None:
        scope.notify("drawing mutants")
        self.scope, self.test, self.design = scope, test, Design(scope)
        self.circuit = Circuit(self.design)
        self.mutants = draw(self.circuit, scope.seed)
        self.folder = combine(self.circuit, self.mutants)

    def run(self, mutants: Sequence[Mutant]) -> list[Fate]:
        numbers = [each.number for each in mutants]
        self.request(numbers[0])  # runs the control, which builds for all, before the workers start
        trials = self._share("mutant", self.trial, numbers)
        alive = [number for number in numbers if trials[number].result == "survived"]
        if alive:
            self._check_prover([number for number in numbers if trials[number].result == "killed"])
        proofs = self._share("proof", self.is_proved, alive)
        return [Fate(each, trials[each.number], proofs.get(each.number, False)) for each in mutants]

    def request(self, number: int) -> Request:
        limit = self.limit if number else None
        return trial.request(self.design, self.folder, number, limit=limit, test=self.test)

    def trial(self, number: int) -> Trial:
        """Of a mutant, or with 0 of the control. A run that a tool may have spoilt is not kept."""
        files = [*decisive_files(self.scope), self.folder / NETLIST, self.folder / WRAPPER]
        facts = self.scope.seed, self.test
        slot = self.scope.store.slot(Entry(self._name("mutant", number), Trial, facts, files))
        if (result := slot.read()) is None:
            result = trial.judge(simulate(self.request(number)))
            if result.result != "broken" or result.message == OVERRUN:
                slot.write(result)
        return result

    @cached_property
    def limit(self) -> int:
        """Of a mutant's run, in cycles. There is none unless the control passes."""
        self.scope.notify("building, and running the control")
        control = self.trial(0)
        if control.result != "survived":
            raise CheckError(f"the unmutated control fails {control.test}: {control.message}")
        return 2 * control.cycles + _SPARE_CYCLES

    def is_proved(self, number: int) -> bool:
        files = [self.miter / "miter.aig", Path(proof.__file__)]
        slot = self.scope.store.slot(Entry(self._name("proof", number), _Proof, None, files))
        if (result := slot.read()) is None:
            slot.write(result := _Proof(proof.is_equivalent(self.miter, number)))
        return result.found

    @cached_property
    def miter(self) -> Path:
        return proof.write_miter(self.circuit, self.folder)

    def _check_prover(self, killed: Sequence[int]) -> None:
        self.scope.notify("checking the prover")
        if not self.is_proved(0):
            raise CheckError("the prover cannot show that the control equals itself")
        if killed and self.is_proved(killed[0]):
            raise CheckError(f"the prover calls mutant {killed[0]} equivalent, but a test kills it")

    def _name(self, step: str, number: int) -> str:
        return f"{self.scope.core} {step} {number}"

    def _share(self, doing: str, step: Callable[[int], T], numbers: Sequence[int]) -> dict[int, T]:
        """Among processes, since the runner changes signals and the environment as it works."""
        context = multiprocessing.get_context("fork")  # a toplevel cannot be pickled
        pool = ProcessPoolExecutor(_processors(), context, _STEPS.append, (step,))
        results = {}
        try:
            for number, result in zip(numbers, pool.map(_take_step, numbers), strict=True):
                results[number] = result
                self.scope.notify(f"{doing} {len(results)} of {len(numbers)}")
        finally:
            pool.shutdown(cancel_futures=True)
        return results


_STEPS: list[Callable[[int], object]] = []  # in a worker, the one that it was started for


def _take_step(number: int) -> Any:
    return _STEPS[0](number)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
