# SPDX-License-Identifier: Apache-2.0
"""`neurocores bench`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from neurocores_flow.cli.console import err, out
from neurocores_flow.cli.selection import select_by_name
from neurocores_flow.reports.overwrite import check_replaceable
from neurocores_flow.tools import require_library

_PAGE = Path("docs", "speed.md")


class Section(StrEnum):
    CORES = "cores"
    SUITE = "suite"


def bench(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[CORE]...", help="By default, all of them.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the report.")
    ] = Path("build", "bench"),
    route: Annotated[bool, typer.Option(help="Place and route. Without, there is no Fmax.")] = True,
    only: Annotated[
        Section | None,
        typer.Option(help="cores: their speed and area. suite: the simulators and the models."),
    ] = None,
    docs: Annotated[
        bool, typer.Option("--docs", help=f"In a checkout, also refresh {_PAGE} and its plot.")
    ] = False,
) -> None:
    """Measure the cores' speed and area against their targets, and the speed of the suite."""
    require_library("matplotlib")
    require_library("mlxtend")
    from neurocores_flow.bench.designs import benchmarks, open_store
    from neurocores_flow.bench.plot import plot
    from neurocores_flow.bench.results import Results
    from neurocores_flow.bench.run import Runner
    from neurocores_flow.bench.tables import core_tables, suite_tables
    from neurocores_flow.reports.findings import Finding, check_page, refresh_page, write_markdown

    known = benchmarks()
    selected, every = select_by_name("core", names or [], known), list(known.values())
    if docs:
        check_page(_PAGE)
    for suffix, kind in (("md", "Markdown"), ("json", "JSON"), ("png", "PNG")):
        check_replaceable(output / f"speed.{suffix}", kind)
    output.mkdir(parents=True, exist_ok=True)
    runner = Runner(open_store(output / "figures"), err.print)
    if only != Section.SUITE:
        runner.cores(selected, route=route)
    if only != Section.CORES:
        runner.suite(selected)

    results = Results.of(runner.store, every)
    picture = plot(every, results)
    findings: list[Finding] = [picture, *core_tables(every, results), *suite_tables(results)]
    picture.save(output)
    write_markdown(output / "speed.md", findings)
    (output / "speed.json").write_bytes(results.json())
    if docs:
        refresh_page(_PAGE, findings)

    asked, tables, failures = Results.of(runner.store, selected), [], runner.failures
    if only != Section.SUITE:
        tables += list(core_tables(selected, asked))
        failures += asked.design_misses(selected)
    if only != Section.CORES:
        tables += suite_tables(asked)
        failures += asked.suite_misses()
    for table in tables:
        if table.rows:
            out.print(Text(table.title, "bold"))
            out.print(f"{table.aligned()}\n")
    for failure in failures:
        out.print(Text(f"FAIL  {failure}", "red"))
    err.print(f"wrote speed.md, speed.json and {picture.file} in {output}")
    raise typer.Exit(1 if failures else 0)
