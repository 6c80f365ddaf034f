# SPDX-License-Identifier: Apache-2.0
"""Reads a file's lines, within the size limits."""

import io
from pathlib import Path

from neurocores.errors import InputError

MAX_BYTES = 256 * 2**20
MAX_LINES = 3_000_000  # with the empty ones

_AS_CSV = "save the table as CSV in UTF-8"


def read_lines(path: Path) -> list[str]:
    """Return the lines of a file or pipe, with line ends converted to line feeds."""
    try:
        with path.open("rb") as file:
            data = b"" if (large := path.stat().st_size > MAX_BYTES) else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if large or len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MiB, the limit for a table")
    if b"\0" in data:
        raise InputError(f"{path} is not UTF-8 text: it holds zero bytes; {_AS_CSV}")
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InputError(f"{path} has more than {MAX_LINES:,} lines, the limit for a table")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").readlines()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; {_AS_CSV}") from None
