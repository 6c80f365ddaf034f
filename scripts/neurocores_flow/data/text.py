# SPDX-License-Identifier: Apache-2.0
"""Decodes a file into lines, within the size limits."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from neurocores.errors import InputError

MAX_LINES = 3_000_000  # with the empty ones
MAX_LINE_LENGTH = 2**20
ENCODING_SAMPLE = 32 * 2**20  # bytes; a whole file would take more memory than its numbers


def read_lines(path: Path, file: IO[bytes]) -> Iterator[str]:
    """Yield a file's lines, with line ends converted to line feeds."""
    refusal = InputError(f"{path} is not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8")
    data = file.read(ENCODING_SAMPLE)
    data = data.rpartition(b"\n")[0] if len(data) == ENCODING_SAMPLE else data
    fits = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    # Not `best()`, which garbles UTF-8 that has few letters among its signs.
    encoding = max((each.encoding for each in fits), default="utf_8")  # UTF-8 first, cp1252 last
    del data, fits
    file.seek(0)
    with io.TextIOWrapper(file, encoding) as text:
        try:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH), ""), 1):
                if "\0" in line:
                    raise refusal
                if len(line) == MAX_LINE_LENGTH:
                    raise InputError(f"{path}, line {number} is too long for a row of a table")
                if number > MAX_LINES:
                    raise InputError(f"{path} has more than {MAX_LINES:,} lines, the limit")
                yield line.removeprefix("\ufeff")
        except UnicodeError:
            raise refusal from None
