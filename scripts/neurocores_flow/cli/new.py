# SPDX-License-Identifier: Apache-2.0
"""`neurocores new`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from neurocores_flow.cli.console import out
from neurocores_flow.scaffold import write_design


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    language: Annotated[
        Literal["sv", "vhdl"], typer.Option(case_sensitive=False, help="The design's HDL.")
    ] = "sv",
) -> None:
    """Write a small working design with its model and testbench, to change into your own."""
    for path in write_design(folder, language):
        out.print(f"wrote {path}")
    argument = folder if folder.is_absolute() else f"./{folder}"
    out.print(f"next: neurocores sim {shlex.quote(str(argument))}")
