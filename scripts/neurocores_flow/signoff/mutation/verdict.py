# SPDX-License-Identifier: Apache-2.0
"""The score of a campaign, and the gate."""

import os
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from neurocores_flow.signoff.gate import Gate, GateResult, Row, Scope, Section
from neurocores_flow.signoff.mutation.campaign import Campaign, MutantResult
from neurocores_flow.signoff.mutation.equivalence import (
    EQUIVALENT_FILE,
    EquivalenceWaiver,
    read_equivalents,
)
from neurocores_flow.sim.designs import argument_for, is_builtin

TARGET = 95  # per cent

_QUICK_MUTANTS = 4
_QUICK_TESTS = "^(Preloaded|Stalls|Registers|BadFrames)$"
_MUTANT = ("mutant", "source", "line", "change")


def score(
    scope: Scope, results: Sequence[MutantResult], waivers: Sequence[EquivalenceWaiver]
) -> GateResult:
    """Score a campaign. A quick run has too few mutants: it needs one kill and no broken run."""
    killed, equivalent, survivors, errors = list[Row](), list[Row](), list[Row](), list[Row]()
    for result in results:
        mutant, trial = result.mutant, result.trial
        cells = str(mutant.number), str(mutant.place), mutant.place.text, mutant.change
        why = next((each.why for each in waivers if each.is_for(mutant)), None)
        if trial.result == "killed":
            killed.append(Row((*cells, trial.test, trial.message)))
            if why:
                errors.append(Row((*cells, f"argued equivalent, but {trial.test} kills it"), True))
        elif trial.result == "survived" and (result.proved or why):
            equivalent.append(Row((*cells, "proved" if result.proved else f"argued: {why}")))
        else:
            key = mutant.key or "none: another cell is just like it"
            survivors.append(Row((*cells, key, _replay(scope, mutant.number)), not scope.quick))
            if trial.result == "broken":
                errors.append(Row((*cells, f"{trial.test}: {trial.message}"), True))
    proved, scored = sum(result.proved for result in results), len(killed) + len(survivors)
    argued = len(equivalent) - proved
    enough = scope.quick or 100 * len(killed) >= TARGET * scored
    summary = f"{len(killed)} of {scored} killed; {proved} proved and {argued} argued equivalent"
    tally = Counter(result.trial.test for result in results if result.trial.result == "killed")
    if errors:
        summary += f"; errors: {len(errors)}"
    note = "A language model wrote the arguments." if is_builtin(scope.toplevel) else ""
    sections = [
        Section("Errors", (*_MUTANT, "what is wrong"), errors, "Each one fails the gate."),
        Section("Survivors", (*_MUTANT, "key", "replay"), survivors),
        Section("Equivalent", (*_MUTANT, "why"), equivalent, note),
        Section("Killed", (*_MUTANT, "test", "check"), killed),
        Section("Kills by test", ("test", "kills"), [Row((k, str(n))) for k, n in tally.items()]),
    ]
    return GateResult(
        bool(killed) and enough and not errors,
        summary,
        {
            "mutants": len(results),
            "killed": len(killed),
            "survived": len(survivors),
            "proved": proved,
            "argued": argued,
            "percent": round(100 * len(killed) / max(scored, 1), 1),
        },
        [each for each in sections if each.rows],
    )


def _replay(scope: Scope, number: int) -> str:
    output = os.path.relpath(scope.output) if scope.output.is_relative_to(Path.cwd()) else None
    design = scope.name if is_builtin(scope.toplevel) else argument_for(scope.toplevel)
    words = ["mutant", design, number, "--seed", scope.seed, "-o", output or scope.output]
    return shlex.join(["neurocores", *map(str, words)])


def _check(scope: Scope) -> GateResult:
    waivers = read_equivalents(scope.toplevel.folder / EQUIVALENT_FILE)
    campaign = Campaign(scope, _QUICK_TESTS if scope.quick else None)
    mutants = campaign.mutants[: _QUICK_MUTANTS if scope.quick else None]
    return score(scope, campaign.run(mutants), waivers)


GATE = Gate(
    name="mutation",
    title="Mutation",
    target=f"{TARGET}% of the mutants that are not equivalent are killed",
    check=_check,
)
