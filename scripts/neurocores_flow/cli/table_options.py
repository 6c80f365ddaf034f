# SPDX-License-Identifier: Apache-2.0
"""The options of every command that reads a table."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

Header = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header",
        help="Whether the first row names the columns, if its cells do not tell.",
        show_default=False,
    ),
]
Decimal = Annotated[
    str | None,
    typer.Option(metavar="MARK", help="The decimal mark, '.' or ',', if the cells do not tell."),
]
Target = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN",
        help="The column to predict, by name or number; the last if not given. "
        "'none' clusters the rows.",
    ),
]
Task = Annotated[
    Literal["classify", "regress"] | None,
    typer.Option(help="Whether a target of numbers is classes or a quantity."),
]
Drop = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="A column to leave out, by name or number. It may repeat."),
]
Keep = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN",
        help="A column to use, though it looks like an ID, a clock or free text. It may repeat.",
    ),
]
Seed = Annotated[
    int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same model.")
]


def verify_command(
    model: Path, table: Path, header: bool | None, decimal: str | None, *more: str
) -> str:
    """Return the `verify` command that reads the table with the same options."""
    words = [f"./{path}" if str(path).startswith("-") else str(path) for path in (model, table)]
    if header is not None:
        words.append("--header" if header else "--no-header")
    if decimal:
        words += ["--decimal", decimal]
    return shlex.join(["neurocores", "verify", *words, *more])
