"""`neurocores reproduce`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from neurocores_flow.cli.console import err, out
from neurocores_flow.cli.waiting import spinner

if TYPE_CHECKING:
    from neurocores_flow.reports.findings import Finding
    from neurocores_flow.reproduce.catalogue import Experiment

_PAGE = Path("docs", "reproduce.md")


def reproduce(
    core: Annotated[
        str | None, typer.Argument(metavar="[CORE]", help="By default, all of them.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="For the plots and the Markdown.")
    ] = Path("build", "reproduce"),
    docs: Annotated[
        bool, typer.Option("--docs", help=f"In a checkout, also refresh {_PAGE} and its plots.")
    ] = False,
) -> None:
    """Run the papers' experiments again, and print each published figure beside ours."""
    from neurocores_flow.reports.findings import Table, check_page, refresh_page, write_markdown
    from neurocores_flow.reproduce.catalogue import EXPERIMENTS, find_cores
    from neurocores_flow.verify.checked import RtlError

    cores, passed = find_cores(core), True
    if docs:
        check_page(_PAGE)
    output.mkdir(parents=True, exist_ok=True)
    for name in cores:
        findings: list[Finding] = []
        for experiment in EXPERIMENTS[name]:
            try:
                found = _run(name, experiment)
            except RtlError as error:
                out.print(Text(f"FAIL  {error}\n", "red"))
                passed = False
                continue
            for each in found:
                if isinstance(each, Table):
                    out.print(Text(f"{name}: {each.title}", "bold"))
                    out.print(f"{each.aligned()}\n")
                else:
                    err.print(f"wrote {each.save(output)}")
            findings += found
        write_markdown(output / f"{name}.md", findings)
        err.print(f"wrote {output / name}.md")
        if docs:
            refresh_page(_PAGE, findings)
    raise typer.Exit(0 if passed else 1)


def _run(core: str, experiment: "Experiment") -> list["Finding"]:
    from neurocores_flow.reproduce.lab import Lab

    err.print(f"running {core}: {experiment.__name__.replace('_', ' ')}")
    with spinner() as notify:
        return list(experiment(Lab(notify)))
