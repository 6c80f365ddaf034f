# SPDX-License-Identifier: Apache-2.0
"""`neurocores reproduce`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from neurocores.errors import InputError
from neurocores_flow.cli.console import err, out
from neurocores_flow.cli.selection import select_by_name
from neurocores_flow.cli.waiting import spinner
from neurocores_flow.reports.overwrite import check_replaceable
from neurocores_flow.tools import require_library

_PAGE = Path("docs", "reproduce.md")


def reproduce(
    core: Annotated[
        str | None, typer.Argument(metavar="[CORE]", help="By default, all of them.")
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="For a core whose experiments can take files."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="For the plots and the Markdown.")
    ] = Path("build", "reproduce"),
    docs: Annotated[
        bool, typer.Option("--docs", help=f"In a checkout, also refresh {_PAGE} and its plots.")
    ] = False,
) -> None:
    """Run the papers' experiments again, and print each published figure beside ours."""
    for library in ("matplotlib", "mlxtend", "pywellen"):
        require_library(library)
    from neurocores_flow.cores import core_modules
    from neurocores_flow.reports.findings import (
        Finding,
        Table,
        check_page,
        refresh_page,
        write_markdown,
    )
    from neurocores_flow.reproduce.context import ExperimentContext
    from neurocores_flow.verify.checked import RtlError

    modules, passed = core_modules("experiments"), True
    cores = select_by_name("core", [core or ""], {name: name for name in modules})
    for name in cores:
        taken = getattr(modules[name], "FILES", ())
        if files and len(files) != len(taken):
            choice = f"{' and '.join(taken)}, or no file" if taken else "no file"
            raise InputError(f"reproduce {name} takes {choice}")
    if docs:
        check_page(_PAGE)
    for name in cores:
        check_replaceable(output / f"{name}.md", "Markdown")
    output.mkdir(parents=True, exist_ok=True)
    for name in cores:
        findings: list[Finding] = []
        for experiment in modules[name].EXPERIMENTS:
            err.print(f"running {name}: {experiment.__name__.replace('_', ' ')}")
            try:
                with spinner() as notify:
                    found = list(experiment(ExperimentContext(notify, files=tuple(files or ()))))
            except RtlError as error:
                out.print(Text(f"FAIL  {error}\n", "red"))
                passed = False
                continue
            for each in found:
                if isinstance(each, Table):
                    out.print(Text(f"{name}: {each.title}", "bold"))
                    out.print(f"{each.aligned()}\n")
                else:
                    check_replaceable(output / each.file, "PNG")
                    err.print(f"wrote {each.save(output)}")
            findings += found
        write_markdown(output / f"{name}.md", findings)
        err.print(f"wrote {output / name}.md")
        if docs:
            refresh_page(_PAGE, findings)
    raise typer.Exit(0 if passed else 1)
