"""`neurocores mutant`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from neurocores.errors import InputError
from neurocores_flow.cli.console import err, out
from neurocores_flow.cli.selection import chosen
from neurocores_flow.cli.waiting import spinner
from neurocores_flow.sim.request import SCORING_SEED
from neurocores_tb.catalogue import CORES


def mutant(
    core: Annotated[str, typer.Argument(metavar="CORE")],
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="As in the sign-off report.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="That of `signoff`.")
    ] = Path("build", "signoff"),
    seed: Annotated[int, typer.Option(min=0, help="That of `signoff`.")] = SCORING_SEED,
    test: Annotated[str | None, typer.Option(metavar="REGEX", help="Only these tests.")] = None,
    waves: Annotated[bool, typer.Option("--waves", help="Write a trace for GTKWave.")] = False,
) -> None:
    """Run a core's tests on one mutant of its netlist. The exit status is 0 if they kill it."""
    from neurocores_flow.signoff.gate import Scope
    from neurocores_flow.signoff.mutation.arguments import blank_entry
    from neurocores_flow.signoff.mutation.campaign import Campaign
    from neurocores_flow.signoff.mutation.mutants import COUNT
    from neurocores_flow.signoff.mutation.trial import judge
    from neurocores_flow.sim.outcome import LOG_FILE
    from neurocores_flow.sim.runner import simulate

    if not 1 <= number <= COUNT:
        raise InputError(f"no mutant {number}; choose 1 to {COUNT}")
    cores = CORES.values()
    scopes = [Scope(toplevel=each, output=output.absolute(), seed=seed) for each in cores]
    scope, *others = chosen("core", [core], {each.core: each for each in scopes})
    if others:
        raise InputError("name one core")
    with spinner() as notify:
        scope = replace(scope, notify=notify)
        campaign = Campaign(scope, test)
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
