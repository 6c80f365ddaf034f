# SPDX-License-Identifier: Apache-2.0
"""The options with which `export` and `synth` choose a build, and the blocks in front of it."""

from typing import TYPE_CHECKING, Annotated

import typer

from neurocores_flow.sim.request import parse_parameters

if TYPE_CHECKING:
    from neurocores_flow.export import Options

Params = Annotated[
    str, typer.Option(metavar="'NAME=VALUE ...'", help="Override the model's, as in DATA_W=32.")
]
Frozen = Annotated[bool, typer.Option("--frozen", help="Leave out the bus and learning.")]
Raw = Annotated[bool, typer.Option("--raw", help="Take a sensor's integers, and scale in RTL.")]
RawSteps = Annotated[
    list[str] | None,
    typer.Option(
        "--raw-step",
        metavar="[COLUMN=]STEP",
        help="What a raw value of 1 is in the table, for one column or for all. By default 1.",
    ),
]
Mmio = Annotated[bool, typer.Option("--mmio", help="Put samples and results on the bus.")]
Dma = Annotated[bool, typer.Option("--dma", help="Take many samples in one transfer.")]


def design_options(params: str, steps: list[str] | None, **switches: bool) -> "Options":
    from neurocores.raw.columns import EVERY_COLUMN
    from neurocores_flow.export import Options

    # A step stays text, so that 0.1 is a tenth. With no column it is that of every column.
    pairs = (each.rpartition("=") for each in steps or ())
    by_column = {column.strip() or EVERY_COLUMN: step for column, _, step in pairs}
    return Options(parameters=parse_parameters(params), steps=by_column, **switches)
