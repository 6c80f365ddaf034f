"""The `neurocores` command. Exit status: 0 all well, 1 a check failed, 2 wrong input or use."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from neurocores.errors import InputError
from neurocores_flow.last_run import recall, remember
from neurocores_flow.lint import lint_all
from neurocores_flow.process import exit_on_termination
from neurocores_flow.request import (
    DEFAULT_SEED,
    DEFAULT_TIMEOUT,
    SIMULATORS,
    Request,
    find_toplevel,
)
from neurocores_flow.simulate import simulate
from neurocores_flow.summary import summary
from neurocores_flow.tables import with_tables
from neurocores_flow.tools import require
from neurocores_flow.waves import write_save_file
from neurocores_tb.catalogue import TOPLEVELS

app = typer.Typer(
    help="Small neural networks as HDL cores, shown bit-exact against golden models.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
out = Console(soft_wrap=True, markup=False, highlight=False, emoji=False)
err = Console(soft_wrap=True, markup=False, highlight=False, emoji=False, stderr=True)

ToplevelName = Annotated[str, typer.Argument(metavar="TOPLEVEL", help="See `neurocores list`.")]


@app.command("list")
def list_toplevels() -> None:
    """Show every toplevel, with its language and parameters."""
    for toplevel in TOPLEVELS.values():
        simulators = ", ".join(SIMULATORS[toplevel.language])
        out.print(Text.assemble((toplevel.name, "bold"), f"  {toplevel.summary}"))
        out.print(f"  {toplevel.language}; runs on {simulators}", style="dim")
        for each in toplevel.build.parameters():
            out.print(f"  {f'{each.name}={each.default}':<17}{each.meaning} ({each.choices})")
        out.print()


@app.command()
def sim(
    toplevel: ToplevelName = "",
    sim: Annotated[str | None, typer.Option(help="The simulator.")] = None,
    seed: Annotated[int, typer.Option(help="Of the random stimulus.")] = DEFAULT_SEED,
    test: Annotated[str | None, typer.Option(metavar="REGEX", help="Only these tests.")] = None,
    params: Annotated[list[str] | None, typer.Option(metavar="'NAME=VALUE ...'")] = None,
    vectors: Annotated[Path | None, typer.Option(help="A folder of vectors to replay.")] = None,
    waves: Annotated[bool, typer.Option("--waves", help="Write a trace for GTKWave.")] = False,
    timeout: Annotated[
        float, typer.Option(min=1, help="Seconds that simulation time may stand still.")
    ] = DEFAULT_TIMEOUT,
) -> None:
    """Run a toplevel's testbench, and print its results and coverage."""
    request = Request.parse(
        toplevel,
        simulator=sim,
        parameters=" ".join(params or []),
        vectors=vectors,
        seed=seed,
        test=test,
        waves=waves,
        timeout=timeout,
    )
    raise typer.Exit(0 if _simulate(request) else 1)


@app.command()
def waves(toplevel: ToplevelName = "") -> None:
    """Open a toplevel's last run in GTKWave. A run without waves is first repeated with them."""
    last = recall(find_toplevel(toplevel).name)
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("GTKWave needs a display, and DISPLAY is not set")
    if not (last.save_file and last.save_file.exists()):
        _simulate(last.with_waves())
        last = recall(toplevel)
    if last.save_file is None:
        raise typer.Exit(1)
    command = ["gtkwave", str(last.save_file.with_suffix(".fst")), str(last.save_file)]
    done = subprocess.run(command, env=require("gtkwave").environment())
    raise typer.Exit(1 if done.returncode else 0)


@app.command()
def lint() -> None:
    """Lint the HDL of every toplevel, in every configuration of the regression."""
    clean = True
    for name, objections in lint_all():
        out.print(f"{'FAIL' if objections else 'pass'}  {name}\n{objections}".rstrip())
        clean &= not objections
    raise typer.Exit(0 if clean else 1)


@app.command(hidden=True)
def docs() -> None:
    """Rewrite the generated tables in a checkout's docs/."""
    for page in Path("docs").glob("*.md"):
        page.write_text(with_tables(page.read_text(encoding="utf-8")), encoding="utf-8")


def _simulate(request: Request) -> bool:
    require(request.simulator)  # an installation prints its own progress
    with err.status("") as status:
        outcome = simulate(request, lambda doing: status.update(Text(doing)))
    save_file = write_save_file(outcome) if outcome.trace else None
    remember(request, save_file)
    if save_file:
        err.print(f"waves: {os.path.relpath(save_file)}")
    for line in summary(outcome):
        out.print(line)
    return outcome.passed


def main() -> None:
    exit_on_termination()
    try:
        app()
    except (InputError, OSError) as error:
        err.print(f"error: {error}")
        sys.exit(2)
