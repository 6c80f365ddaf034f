# SPDX-License-Identifier: Apache-2.0
"""`neurocores export`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from neurocores_flow.cli.console import err, out, report_notes
from neurocores_flow.cli.design_options import (
    Dma,
    Frozen,
    Mmio,
    Params,
    Raw,
    RawSteps,
    design_options,
)
from neurocores_flow.cli.table_options import Decimal, Header
from neurocores_flow.sim.request import SIMULATORS

_MAX_VECTORS = 100_000


def export(
    model: Annotated[Path, typer.Argument(metavar="MODEL.npz", help="From `neurocores train`.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder.")],
    name: Annotated[
        str | None, typer.Option(help="The wrapper's name. By default, the model file's.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DATA.csv", help="Take the test vectors from this table."),
    ] = None,
    vectors: Annotated[
        int | None,
        typer.Option(min=1, max=_MAX_VECTORS, help="How many. By default, a few seconds' worth."),
    ] = None,
    params: Params = "",
    frozen: Frozen = False,
    raw: Raw = False,
    raw_steps: RawSteps = None,
    mmio: Mmio = False,
    dma: Dma = False,
    header: Header = None,
    decimal: Decimal = None,
) -> None:
    """Write a folder with the RTL, the model, a testbench, a FuseSoC core and a C header."""
    from neurocores.modelfile import load
    from neurocores_flow import export as exporting
    from neurocores_flow.data import rows_for

    name = exporting.default_name(model.stem) if name is None else exporting.checked_name(name)
    options = design_options(params, raw_steps, frozen=frozen, raw=raw, mmio=mmio, dma=dma)
    design = exporting.Export(name, load(model), options)
    rows = None
    if data is not None:
        table = rows_for(design.estimator, data, with_target=False, header=header, decimal=decimal)
        report_notes(table.notes)
        rows = table.features
    chosen = exporting.Vectors.of(design, rows, vectors)
    for path in exporting.write_folder(output, exporting.contents(design, chosen)):
        err.print(f"kept {path}: it is no longer part of the export, but has been changed")

    toplevel, make = design.toplevel, f"make -C {shlex.quote(str(output))} sim"
    simulator = SIMULATORS["VHDL" if design.is_vhdl else "SystemVerilog"][0]
    out.print(f"Wrote {name} ({toplevel.name}, {len(chosen)} test vectors) to {output}.")
    out.print(f"{output / 'README.md'} shows how to instantiate it. To run its testbench:")
    out.print(f"  {make}")
    out.print("or, with a simulator that neurocores supplies:")
    out.print(f"  neurocores with {simulator} {make}")
