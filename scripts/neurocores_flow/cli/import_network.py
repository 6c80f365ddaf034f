# SPDX-License-Identifier: Apache-2.0
"""`neurocores import`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from neurocores.errors import InputError
from neurocores_flow.cli.console import err, out, report_notes
from neurocores_flow.cli.table_options import Decimal, Header, verify_command


def import_network(
    model: Annotated[Path, typer.Argument(metavar="MODEL.onnx")],
    calibrate: Annotated[
        Path, typer.Option(metavar="DATA.csv", help="Typical rows, in the network's column order.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL.npz")],
    target: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="The labels or values; by default a spare last column."
        ),
    ] = None,
    labels: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="The class of each output, in order.")
    ] = None,
    task: Annotated[
        Literal["classify", "regress"] | None,
        typer.Option(help="Whether the outputs pick a class or are real values."),
    ] = None,
    lanes: Annotated[int | None, typer.Option(help="The core's parallelism; 1 by default.")] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="OLD.npz", help="Make a model for the core exported for this one."),
    ] = None,
    max_loss: Annotated[
        float,
        typer.Option(
            metavar="POINTS",
            help="The accuracy that may be lost; 1 allows real outputs an error of 5%.",
        ),
    ] = 1.0,
    header: Header = None,
    decimal: Decimal = None,
) -> None:
    """Bring a dense or a binarised network from ONNX to the core that runs it."""
    if find_spec("onnx") is None or find_spec("onnxruntime") is None:
        raise InputError("import needs the onnx extra: pip install 'neurocores[onnx]'")
    from neurocores.modelfile import check_writable, save
    from neurocores_flow.importing import choice
    from neurocores_flow.importing.request import Request
    from neurocores_flow.importing.table import Table

    if not 0 <= max_loss <= 100:
        raise InputError(f"--max-loss is {max_loss:g}; it must be 0 to 100")
    check_writable(output)
    table = Table(calibrate, target, header, decimal)
    with err.status("importing"):
        done = choice.import_network(Request(model, table, labels, task, like, max_loss), lanes)
    report_notes(done.notes)
    for line in done.summary:
        out.print(line)
    if done.fault:
        out.print(
            f"FAIL: the integer model {done.fault}, so {output} was not written.", style="red"
        )
        out.print(done.advice)
        raise typer.Exit(1)
    save(done.estimator, output)
    out.print(f"Saved {output}. Next: {verify_command(output, calibrate, header, decimal)}")
