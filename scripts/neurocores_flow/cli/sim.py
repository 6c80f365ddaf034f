# SPDX-License-Identifier: Apache-2.0
"""`neurocores list`, `sim` and `waves`."""

import os
import subprocess
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from neurocores.errors import InputError
from neurocores_flow.cli.console import err, out, report_notes
from neurocores_flow.cli.waiting import install, spinner
from neurocores_flow.debug.diagnosis import diagnose
from neurocores_flow.sim import cocotb_variables as variables
from neurocores_flow.sim.builds import quiet
from neurocores_flow.sim.designs import builtin_toplevels, find_toplevel
from neurocores_flow.sim.last_run import recall, remember
from neurocores_flow.sim.request import (
    DEFAULT_SEED,
    DEFAULT_TIMEOUT,
    SIMULATORS,
    Request,
)
from neurocores_flow.sim.runner import simulate
from neurocores_flow.sim.summary import summary
from neurocores_flow.tools import require

ToplevelName = Annotated[
    str,
    typer.Argument(metavar="TOPLEVEL|DIR", help="One of `neurocores list`, or a design's folder."),
]


def list_toplevels() -> None:
    """Show every toplevel, with its language and parameters."""
    for toplevel in builtin_toplevels():
        simulators = ", ".join(SIMULATORS[toplevel.language])
        out.print(Text.assemble((toplevel.name, "bold"), f"  {toplevel.summary}"))
        out.print(f"  {toplevel.language}; runs on {simulators}", style="dim")
        for each in toplevel.build.parameters():
            out.print(f"  {f'{each.name}={each.default}':<17}{each.meaning} ({each.choices})")
        out.print()


def sim(
    toplevel: ToplevelName = "",
    sim: Annotated[str | None, typer.Option(help="The simulator.")] = None,
    seed: Annotated[
        str | None,
        typer.Option(metavar="N|random", help=f"The stimulus's seed; {DEFAULT_SEED} by default."),
    ] = None,
    test: Annotated[str | None, typer.Option(metavar="REGEX", help="Only these tests.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TEST", help="Stop after this test.")] = None,
    params: Annotated[list[str] | None, typer.Option(metavar="'NAME=VALUE ...'")] = None,
    vectors: Annotated[Path | None, typer.Option(help="A folder of vectors to replay.")] = None,
    waves: Annotated[bool, typer.Option("--waves", help="Write a trace for GTKWave.")] = False,
    timeout: Annotated[
        float, typer.Option(min=1, help="Seconds that simulation time may stand still.")
    ] = DEFAULT_TIMEOUT,
    extra_args: Annotated[
        str, typer.Option(envvar=variables.EXTRA_ARGS, help="More arguments for the simulator.")
    ] = "",
    log_level: Annotated[
        str | None,
        typer.Option(envvar=variables.LOG_LEVEL, help="Show the log; DEBUG has each transaction."),
    ] = None,
    pdb: Annotated[
        bool,
        typer.Option(
            "--pdb", envvar=variables.PDB, help="Stop at `breakpoint()` and at a failure."
        ),
    ] = False,
) -> None:
    """Run a toplevel's testbench, and print its results and coverage."""
    seed = seed or variables.read(*variables.SEEDS) or str(DEFAULT_SEED)
    number = variables.parse_seed(seed)
    if seed.lower() == "random":
        err.print(f"drew SEED={number}")  # at once, in case the run never ends
    if test is None and (test := variables.selected_tests()):
        report_notes((f"cocotb's variables select TEST={test}",))
    request = Request.parse(
        toplevel,
        simulator=sim,
        parameters=" ".join(params or []),
        vectors=vectors,
        seed=number,
        test=test,
        until=until,
        waves=waves,
        timeout=timeout,
        extra_args=extra_args,
        log_level=variables.parse_log_level(log_level) if log_level else None,
        pdb=pdb,
    )
    raise typer.Exit(0 if _simulate(request) else 1)


def waves(toplevel: ToplevelName = "") -> None:
    """Open a toplevel's last run in GTKWave. A run without waves is first repeated with them."""
    design = find_toplevel(toplevel)
    last = recall(design)
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("GTKWave needs a display, and DISPLAY is not set")
    if not (last.save_file and last.save_file.exists()):
        _simulate(last.with_waves(design))
        last = recall(design)
    if last.save_file is None:
        raise typer.Exit(1)
    command = ["gtkwave", str(last.save_file.with_suffix(".vcd")), str(last.save_file)]
    done = subprocess.run(command, env=require("gtkwave").environment())
    raise typer.Exit(1 if done.returncode else 0)


def _simulate(request: Request) -> bool:
    install(request.toplevel, request.simulator)
    with nullcontext(quiet) if request.log_level or request.pdb else spinner() as notify:
        outcome = simulate(request, notify)
        if outcome.trace or not request.pdb:  # a replay has no terminal for a breakpoint
            outcome = diagnose(replace(outcome, request=replace(request, log_level=None)), notify)
    save_file = outcome.save_file
    report_notes(outcome.notes)
    remember(request, save_file)
    if save_file:
        err.print(f"waves: {os.path.relpath(save_file)}")
    for line in summary(outcome):
        out.print(line)
    return outcome.passed
