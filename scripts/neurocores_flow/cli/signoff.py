"""`neurocores signoff`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from neurocores.errors import CheckError, InputError
from neurocores_flow.cli.console import err, out
from neurocores_flow.cli.selection import chosen
from neurocores_flow.sim.request import SCORING_SEED
from neurocores_tb.catalogue import CORES

_DOCS = Path("docs", "signoff.md")


def signoff(
    cores: Annotated[
        list[str] | None, typer.Argument(metavar="[CORE]...", help="By default, all of them.")
    ] = None,
    gates: Annotated[
        list[str] | None,
        typer.Option("--gate", metavar="NAME", help="Only this one. It may repeat."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="For the report and the work.")
    ] = Path("build", "signoff"),
    seed: Annotated[int, typer.Option(min=0, help="Of the mutants and the runs.")] = SCORING_SEED,
    quick: Annotated[
        bool, typer.Option("--quick", help="A slice of each gate, which signs nothing off.")
    ] = False,
    docs: Annotated[
        bool, typer.Option("--docs", help=f"In a checkout, also refresh the table in {_DOCS}.")
    ] = False,
) -> None:
    """Gather the evidence that the testbenches would catch a bug, and write one report of it."""
    from neurocores_flow.reports.findings import check_page, refresh_page
    from neurocores_flow.signoff.catalogue import GATES
    from neurocores_flow.signoff.conditions import conditions
    from neurocores_flow.signoff.gate import Scope
    from neurocores_flow.signoff.report import PAGE, as_table, write_report
    from neurocores_flow.signoff.run import Standing, check, standings

    scope_of = partial(Scope, output=output.absolute(), quick=quick, seed=seed)
    scopes = [scope_of(toplevel=each) for each in CORES.values()]
    wanted = chosen("core", cores or [], {scope.core: scope for scope in scopes})
    asked, checked = chosen("gate", gates or [], GATES), list[Standing]()
    if docs and quick:
        raise InputError("--docs needs a whole run; leave out --quick")
    if docs:
        check_page(_DOCS)
    output.mkdir(parents=True, exist_ok=True)
    conditions(wanted[0].rtl_dir)  # this installs the tools, which must not print over a spinner
    for scope in wanted:
        for gate in asked:
            step = f"{scope.core:<7}{gate.name:<10}"
            with err.status(step) as status:
                told = replace(scope, notify=lambda doing: status.update(Text(step + doing)))  # noqa: B023
                checked.append(standing := check(told, gate))
            assert standing.record is not None
            verdict = standing.record.verdict
            style = "" if verdict.passed else "red"
            out.print(Text(f"{standing.status}  {step}{verdict.summary}", style))
            every = list(standings(scopes, list(GATES.values()), checked))
            write_report(output, every, quick=quick, seed=seed)
    if docs:
        refresh_page(_DOCS, [as_table(every, seed)])
    err.print(f"wrote {output / PAGE}")
    unchecked = {(each.core, each.gate.name) for each in every if each.record is None}
    if any((each.core, each.gate.name) in unchecked for each in checked):
        raise CheckError("the sources changed during the sign-off; run it again")
    raise typer.Exit(0 if all(each.status == "pass" for each in checked) else 1)
