# SPDX-License-Identifier: Apache-2.0
"""`neurocores train`."""

from pathlib import Path
from typing import Annotated

import typer

from neurocores.errors import InputError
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


def train(
    core: Annotated[str, typer.Argument(metavar="CORE", help="A core's name, less its nc_.")],
    table: Annotated[Path, typer.Argument(metavar="TRAIN.csv", help="A row for each sample.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL.npz", help="The model file to write.")
    ],
    target: Target = None,
    task: Task = None,
    drop: Drop = None,
    keep: Keep = None,
    seed: Seed = 0,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="A parameter of the estimator, such as lanes=4 or hidden=16,8. It may repeat.",
        ),
    ] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="OLD.npz", help="Make a model for the core exported for this one."),
    ] = None,
    reserve: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LABEL", help="A class that the core will learn later. It may repeat."
        ),
    ] = None,
    whole_range: Annotated[
        bool, typer.Option("--whole-range", help="Never saturate a feature's outliers.")
    ] = False,
    header: Header = None,
    decimal: Decimal = None,
) -> None:
    """Train a core on a table, score it on held-out rows, and save a model of all rows."""
    from rich.progress import Progress

    from neurocores.modelfile import check_writable, save
    from neurocores_flow.data import training_rows
    from neurocores_flow.data.columns import NO_TARGET
    from neurocores_flow.data.labels import as_written
    from neurocores_flow.training import choice, fitting, report
    from neurocores_flow.training.like import Deployed
    from neurocores_flow.training.saved import check_saved

    core = choice.find_core(core)
    if target and target.lower() == NO_TARGET:
        if task:
            raise InputError(f"--task {task} needs a target, but --target is {target}")
        choice.estimator_of(core, choice.CLUSTERER)
    elif task == "regress":
        choice.estimator_of(core, choice.REGRESSOR)
    check_writable(output)
    if output.suffix.lower() in (".csv", ".tsv", ".txt"):
        raise InputError(f"{output} is named like a table; give -o a name that ends in .npz")
    deployed = Deployed(like, core) if like else None

    with Progress(console=err, transient=True, disable=not err.is_terminal) as progress:
        bar = progress.add_task("reading", total=None)
        rows = training_rows(
            table,
            target,
            task=task,
            header=header,
            decimal=decimal,
            drop=drop or (),
            keep=keep or (),
            like=deployed.old if deployed else None,
        )
        template = choice.estimator_for(core, rows)
        if reserve and rows.target is not None:
            reserve = as_written(reserve, rows.target)
        if deployed:
            deployed.configure(template, rows, reserve)
        choice.configure(template, settings or [], seed)
        if reserve:
            choice.reserve_classes(template, reserve)
        if whole_range:
            template.set_params(whole_range=True)
        if deployed:
            deployed.check(template)
        report_notes(rows.notes)
        progress.update(bar, description="training", total=1)
        trained = fitting.train(
            template,
            rows,
            seed=seed,
            on_progress=lambda share: progress.update(bar, completed=share),
        )
        if deployed:
            deployed.adopt(trained.estimator)
        saved = check_saved(trained, rows)
    lines = list(report.summary(core, trained, saved, rows))
    save(trained.estimator, output)

    if not task:
        report_notes(tuple(report.task_notes(rows)))
    report_notes(tuple(report.notes(trained, rows)))
    for warning in report.warnings(trained, saved):
        err.print(f"warning: {warning}", style="yellow")
    verify = verify_command(output, table, header, decimal)
    lines += [("saved", f"{output}, fitted on all rows"), ("next", verify)]
    for heading, line in lines:
        out.print(f"{heading:<13}{line}")
