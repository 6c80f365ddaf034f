# SPDX-License-Identifier: Apache-2.0
"""Finds a core's dump in a file of raw bytes, or in a console log with it in hexadecimal.

A log does not say how its lines are laid out. Each layout is tried, and the checksum decides.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from neurocores.dump import MARK, Dump
from neurocores.errors import InputError
from neurocores.registers import WORD_BYTES

MAX_BYTES = 64 * 2**20

_MARKS = tuple(MARK.to_bytes(WORD_BYTES, order) for order in ("little", "big"))
_HEX_MARKS = tuple(mark.hex() for mark in _MARKS)
_WORD_DIGITS = 2 * WORD_BYTES
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[a-z]")
_BRACKETS = re.compile(r"\[[^\[\],]*\]|<[^<>]*>")  # a time, an index or a symbol; not a list
_TOKEN = re.compile(r"(?:0x)?([\w.-]+)")
_REPEATS = re.compile(rb"\n\*\r?\n")
_HEX = re.compile("[0-9a-f]+")

Line = list[str]  # its tokens


def read_dump(path: Path) -> tuple[Dump, int]:
    """Return the last dump in a file, and how many the file has."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} has more than {MAX_BYTES >> 20} MiB, which no dump needs")
    readings, count = _raw(data) or _printed(data) or ([], 0)
    if not count:
        raise InputError(
            f"{path} has no dump, which starts with the word {MARK:08x}; give all the words of "
            "the C header's NAME_dump, as raw bytes or printed in hexadecimal"
        )
    faults = []
    for reading in readings:
        try:
            return Dump.parse(reading), count
        except InputError as fault:
            faults.append(fault)
    which = "the dump" if count == 1 else f"the last of the {count} dumps"
    advice = "; a line * hides repeats, so give hexdump or od -v" if _REPEATS.search(data) else ""
    raise InputError(f"{which} in {path} {faults[0]}{advice}")


def _raw(data: bytes) -> tuple[list[bytes], int] | None:
    """Return the bytes from the last mark on, and the number of marks."""
    start = max(data.rfind(mark) for mark in _MARKS)
    return ([data[start:]], sum(map(data.count, _MARKS))) if start >= 0 else None


def _printed(data: bytes) -> tuple[list[bytes], int] | None:
    """Return the readings from the last mark on, the likeliest first, and the number of marks."""
    # Only ASCII matters. Without its zeros, UTF-16 is ASCII too.
    text = data.replace(b"\0", b"").decode("ascii", "replace").lower()
    lines = [_tokens(line) for line in _COLOUR.sub("", text).splitlines()]
    starts = list(_starts(lines))
    if not starts:
        return None
    row, column = starts[-1]
    first = _numbers(lines[row][column:])
    digits = min(len(first[0]), _WORD_DIGITS)  # printf's %x leaves out a number's leading zeros
    readings = []
    # What stands before the mark may start every line, as an address does, or only this one.
    layouts = [[_numbers(line[skipped:]) for line in lines[row + 1 :]] for skipped in {0, column}]
    for rest in sorted(layouts, key=lambda rest: sum(len(line) != len(first) for line in rest)):
        # A column of characters at the end of a line may look like one more number.
        for limit in (None, len(first)):
            numbers = first + [number for line in rest for number in line[:limit]]
            joined = "".join(number.zfill(digits) for number in numbers)
            readings.append(bytes.fromhex(joined[: len(joined) // 2 * 2]))
    return readings, len(starts)


def _tokens(line: str) -> Line:
    return _TOKEN.findall(_BRACKETS.sub(" ", line))


def _numbers(line: Line) -> Line:
    return list(takewhile(_HEX.fullmatch, line))


def _starts(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """Yield the line and the token at which each mark starts. It may be printed as four bytes."""
    for row, line in enumerate(lines):
        joined = "".join(line)
        if not any(mark in joined for mark in _HEX_MARKS):
            continue
        for column in range(len(line)):
            tokens = line[column : column + WORD_BYTES]
            if "".join(tokens).startswith(_HEX_MARKS) and _HEX.fullmatch(tokens[0]):
                yield row, column
