"""The score of a campaign, and the gate."""

import os
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from neurocores_flow.signoff.gate import Gate, Row, Scope, Section, Verdict
from neurocores_flow.signoff.mutation.arguments import Argument, arguments_file, read_arguments
from neurocores_flow.signoff.mutation.campaign import Campaign, Fate

TARGET = 95  # per cent

_QUICK_MUTANTS = 4
_QUICK_TESTS = "^(Preloaded|Stalls|Registers|BadFrames)$"
_MUTANT = ("mutant", "source", "line", "change")


def score(scope: Scope, fates: Sequence[Fate], arguments: Sequence[Argument]) -> Verdict:
    """The quick slice is too small for a share: it wants only a kill, and no broken run."""
    killed, equivalent, survivors, faults = list[Row](), list[Row](), list[Row](), list[Row]()
    for fate in fates:
        mutant, trial = fate.mutant, fate.trial
        cells = str(mutant.number), str(mutant.place), mutant.place.text, mutant.change
        why = next((each.why for each in arguments if each.is_for(mutant)), None)
        if trial.result == "killed":
            killed.append(Row((*cells, trial.test, trial.message)))
            if why:
                faults.append(Row((*cells, f"argued equivalent, but {trial.test} kills it"), True))
        elif trial.result == "survived" and (fate.proved or why):
            equivalent.append(Row((*cells, "proved" if fate.proved else f"argued: {why}")))
        else:
            key = mutant.key or "none: another cell is just like it"
            survivors.append(Row((*cells, key, _replay(scope, mutant.number)), not scope.quick))
            if trial.result == "broken":
                faults.append(Row((*cells, f"{trial.test}: {trial.message}"), True))
    proved, scored = sum(fate.proved for fate in fates), len(killed) + len(survivors)
    argued = len(equivalent) - proved
    enough = scope.quick or 100 * len(killed) >= TARGET * scored
    summary = f"{len(killed)} of {scored} killed; {proved} proved and {argued} argued equivalent"
    tally = Counter(fate.trial.test for fate in fates if fate.trial.result == "killed")
    sections = [
        Section("Faults", (*_MUTANT, "what is wrong"), faults, "Each one fails the gate."),
        Section("Survivors", (*_MUTANT, "key", "replay"), survivors),
        Section(
            "Equivalent", (*_MUTANT, "why"), equivalent, "A language model wrote the arguments."
        ),
        Section("Killed", (*_MUTANT, "test", "check"), killed),
        Section("Kills by test", ("test", "kills"), [Row((k, str(n))) for k, n in tally.items()]),
    ]
    return Verdict(
        bool(killed) and enough and not faults,
        summary + f"; {len(faults)} at fault" * bool(faults),
        {
            "mutants": len(fates),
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
    words = ["mutant", scope.core, number, "--seed", scope.seed, "-o", output or scope.output]
    return shlex.join(["neurocores", *map(str, words)])


def _check(scope: Scope) -> Verdict:
    arguments = read_arguments(arguments_file(scope.core))
    campaign = Campaign(scope, _QUICK_TESTS if scope.quick else None)
    mutants = campaign.mutants[: _QUICK_MUTANTS if scope.quick else None]
    return score(scope, campaign.run(mutants), arguments)


GATE = Gate(
    name="mutation",
    title="Mutation",
    target=f"{TARGET}% of the mutants that are not equivalent are killed",
    check=_check,
)
