# SPDX-License-Identifier: Apache-2.0
"""`neurocores compare`."""

from pathlib import Path
from typing import Annotated

import typer

from neurocores.errors import CheckError, InputError
from neurocores.modelfile import check_writable, save
from neurocores_flow.cli.console import err, out, report_notes
from neurocores_flow.cli.table_options import (
    Decimal,
    Drop,
    Header,
    Keep,
    Seed,
    Target,
    Task,
    verify_command,
)
from neurocores_flow.cli.waiting import install
from neurocores_flow.compare.candidates import Candidate, LeftOut, ranked, suitable_cores, try_core
from neurocores_flow.data import training_rows
from neurocores_flow.data.cells import counted
from neurocores_flow.jobs.pool import in_parallel
from neurocores_flow.reports.plot_file import check_plot_path
from neurocores_flow.synth.parts import find_part
from neurocores_flow.tools import require, require_library
from neurocores_flow.training import baseline, fitting
from neurocores_tb.catalogue import CORES

_PLOT = Path("compare.png")


def compare(
    table: Annotated[Path, typer.Argument(metavar="TRAIN.csv", help="A row for each sample.")],
    part: Annotated[
        str | None, typer.Option(help="Choose lanes to fit it: up5k, hx8k, 85k or a100t.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="BEST.npz", help="Save the best model that fits."),
    ] = None,
    plot: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf.")] = _PLOT,
    target: Target = None,
    task: Task = None,
    drop: Drop = None,
    keep: Keep = None,
    seed: Seed = 0,
    header: Header = None,
    decimal: Decimal = None,
) -> None:
    """Train every core that suits a table, and compare their scores, speeds and sizes."""
    device = find_part(None, part)
    check_plot_path(plot)
    if output:
        check_writable(output)
    rows = training_rows(
        table, target, task=task, header=header, decimal=decimal, drop=drop or (), keep=keep or ()
    )
    report_notes(rows.notes)
    holdout = fitting.holdout_of(rows, seed)
    if holdout is None:
        raise InputError("compare needs a target, and enough rows to hold some out; use train")
    holdout = holdout.with_balance()  # as every classifier does by default
    require_library("matplotlib")
    from neurocores_flow.compare import report

    cores = suitable_cores(rows)
    for core in cores:
        install(CORES[core], "yosys")
    if device.router:
        require(device.router[0])

    def run(core: str) -> Candidate | LeftOut:
        return try_core(
            core, rows, device if part else None, seed, lambda text: err.print(f"{core}: {text}")
        )

    results = {}
    for core, result in in_parallel(run, cores):
        results[core] = result
        err.print(f"{core}: done, {len(results)} of {len(cores)}")
    candidates = ranked([each for each in results.values() if isinstance(each, Candidate)])
    left_out = [
        f"{each.core}: {each.reason}" for each in results.values() if isinstance(each, LeftOut)
    ]
    if not candidates:
        raise InputError(f"no core takes this table; {left_out[0]}")

    metric, baselines = "R2" if holdout.regresses else "accuracy", baseline.scores(holdout)
    if holdout.balanced:
        metric = "balanced accuracy"
    title = f"{table.name} on the {device.title}: {counted(len(holdout.truth), 'held-out row')}"
    out.print(title, style="bold")
    for line in report.as_table(candidates, baselines, metric).aligned().splitlines():
        out.print(line.rstrip())
    for each in candidates:
        if not each.fits:
            out.print(f"{each.core} does not fit: too many {' and '.join(each.size.lacking)}")
        for remark in each.remarks:
            err.print(f"warning: {each.core}: {remark}", style="yellow")
    for line in left_out:
        out.print(f"left out: {line}")
    report.draw(plot, title, candidates, baselines, metric)
    err.print(f"wrote {plot}")
    best = next((each for each in candidates if each.fits), None)
    if best is None:
        raise CheckError(f"no core fits the {device.title}; nothing was saved")
    out.print(f"best: {best.core}, with {best.estimator.build().text()}")
    if output:
        save(best.estimator, output)
        out.print(f"saved {output}; next: {verify_command(output, table, header, decimal)}")
