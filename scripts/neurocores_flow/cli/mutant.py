# SPDX-License-Identifier: Apache-2.0
"""`neurocores mutant`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from neurocores.errors import InputError
from neurocores_flow.cli.console import err, out
from neurocores_flow.cli.waiting import spinner
from neurocores_flow.sim.request import SCORING_SEED


def mutant(
    design: Annotated[str, typer.Argument(metavar="CORE|DIR")],
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="As in the sign-off report.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="As given to `signoff`.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="As given to `signoff`.")] = SCORING_SEED,
    test: Annotated[str | None, typer.Option(metavar="REGEX", help="Only these tests.")] = None,
    waves: Annotated[bool, typer.Option("--waves", help="Write a trace for GTKWave.")] = False,
) -> None:
    """Run a design's tests on one mutant of its netlist. The exit status is 0 if they kill it."""
    from neurocores_flow.cli.signoff_scopes import scopes_of
    from neurocores_flow.signoff.mutation.campaign import Campaign
    from neurocores_flow.signoff.mutation.equivalence import blank_entry
    from neurocores_flow.signoff.mutation.mutants import COUNT
    from neurocores_flow.signoff.mutation.trial import judge
    from neurocores_flow.sim.outcome import LOG_FILE
    from neurocores_flow.sim.runner import simulate

    if not 1 <= number <= COUNT:
        raise InputError(f"no mutant {number}; choose 1 to {COUNT}")
    (scope, *others), _ = scopes_of([design], output, seed)
    if others:
        raise InputError("name one core")
    with spinner() as notify:
        scope = replace(scope, notify=notify)
        campaign = Campaign(scope, test)
        if number > len(campaign.mutants):
            raise InputError(f"no mutant {number}; choose 1 to {len(campaign.mutants)}")
        request = campaign.request(number, campaign.limit)
        outcome = simulate(replace(request, waves=waves), scope.notify)
    found, trial = campaign.mutants[number - 1], judge(outcome)
    lines = [f"{found.place}: {found.place.text}", found.change]
    lines.append(f"{trial.result}: {trial.test}: {trial.message}" if trial.test else trial.result)
    if trial.result == "survived" and found.key:
        lines += ["", "If no test could kill it, say why in equivalent.yaml:", blank_entry(found)]
    out.print(Text("\n".join(lines)), soft_wrap=True)
    err.print(f"log: {outcome.folder / LOG_FILE}")
    if outcome.trace:
        err.print(f"waves: {outcome.trace}")
    raise typer.Exit(0 if trial.result == "killed" else 1)
