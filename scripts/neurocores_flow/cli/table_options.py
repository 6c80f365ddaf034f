# SPDX-License-Identifier: Apache-2.0
"""The options of every command that reads a table. They are for ambiguous files."""

import shlex
from pathlib import Path
from typing import Annotated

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
