"""The options of every command that reads a table. They settle what its cells leave in doubt."""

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


def as_words(header: bool | None, decimal: str | None) -> list[str]:
    """The same options, for another command line."""
    words = [] if header is None else ["--header" if header else "--no-header"]
    return words + (["--decimal", decimal] if decimal else [])
