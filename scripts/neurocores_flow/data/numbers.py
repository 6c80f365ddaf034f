# SPDX-License-Identifier: Apache-2.0
"""Converts cells to numbers. A table has one decimal mark, which is inferred from its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores_flow.data.cells import GROUPING, MINUS, TRUTH, is_missing, is_text, quoted
from neurocores_flow.data.grid import Grid

_OTHER = {".": ",", ",": "."}
_WORD = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class _Spelling:
    """The syntax of numbers with one decimal mark."""

    mark: str
    number: re.Pattern[str]
    unusual: re.Pattern[str]  # a character that keeps a column off the fast path
    plain: dict[int, int | None]  # translates to what `float` reads

    def value(self, cell: str) -> float | None:
        cell = cell.strip()
        return float(cell.translate(self.plain)) if self.number.fullmatch(cell) else None


def _spelling(mark: str) -> _Spelling:
    grouping = GROUPING + _OTHER[mark]
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+)"
    number = rf"[-+{MINUS}]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    plain = str.maketrans(mark + MINUS, ".-", grouping)
    return _Spelling(mark, re.compile(number), re.compile(rf"[^-+0-9eE{mark} \0]"), plain)


_SPELLINGS = {mark: _spelling(mark) for mark in _OTHER}


def is_numeric(grid: Grid, column: int) -> bool:
    """Return whether a column holds only numbers, `true`, `false` and missing cells."""
    return not any(map(is_text, set(grid.text(column))))


def read_numbers(
    grid: Grid, columns: Sequence[int], decimal: str | None, *, missing: bool = False
) -> Reals:
    """Return the numbers [row, column]. `decimal` is the user's choice of mark, if any.

    With `missing`, a missing cell is NaN instead of an error. An infinity is always an error.
    """
    if decimal is not None and decimal not in _SPELLINGS:
        raise InputError(f"--decimal is {quoted(decimal)}; choose '.' or ','")
    mark, reason = (decimal, "--decimal asks for") if decimal else _find_mark(grid, columns)
    numbers = np.empty((grid.rows, len(columns)))
    for at, column in enumerate(columns):
        numbers[:, at] = _column(grid, column, _SPELLINGS[mark], reason, missing)
    for row, at in np.argwhere(np.isinf(numbers))[:1]:
        cell = grid.cells[row, columns[at]]
        raise grid.error(row, columns[at], f"{quoted(cell)} is too large for a finite number")
    return numbers


def _find_mark(grid: Grid, columns: Sequence[int]) -> tuple[str, str]:
    """Return the decimal mark, and a phrase naming the first cell that requires it."""
    doubt = None
    for column in columns:
        cells = grid.text(column)
        if not re.search("[.,]", "".join(cells)):
            continue
        for row, cell in enumerate(cells):
            if "." not in cell and "," not in cell:
                continue
            fits = [mark for mark, each in _SPELLINGS.items() if each.value(cell) is not None]
            if len(fits) == 1:
                return fits[0], f"{quoted(cell)} ({grid.place(row, column)}) has"
            if fits and doubt is None and ("," in cell or grid.separator == ";"):
                doubt = row, column
    if doubt:
        cell = grid.cells[doubt].strip()
        small, large = cell.replace(",", "."), re.sub("[.,]", "", cell)
        cause = f"{quoted(cell)} may be {small} or {large}; give --decimal , or --decimal ."
        raise grid.error(*doubt, cause)
    return ".", "the table has"


def _column(grid: Grid, column: int, spelling: _Spelling, reason: str, missing: bool) -> Reals:
    cells = grid.text(column)
    text = "\0".join(cells)
    if not spelling.unusual.search(text):
        try:
            return np.array(text.replace(",", ".").split("\0"), dtype=np.float64)
        except ValueError:
            pass  # the loop below reads it, or names the cell
    is_truth = next((cell for cell in cells if not is_missing(cell)), "").strip().lower() in TRUTH
    numbers = np.empty(len(cells))
    for row, cell in enumerate(cells):
        value = TRUTH.get(cell.strip().lower()) if is_truth else spelling.value(cell)
        if value is None and missing and is_missing(cell) and "inf" not in cell.lower():
            value = np.nan
        if value is None:
            raise grid.error(row, column, _fault(grid, row, column, spelling.mark, reason))
        numbers[row] = value
    return numbers


def _fault(grid: Grid, row: int, column: int, mark: str, reason: str) -> str:
    cell = grid.cells[row, column].strip()
    if not cell:
        return "the cell is empty"
    if is_missing(cell):
        return f"{quoted(cell)} is not a finite number"
    if _SPELLINGS[_OTHER[mark]].value(cell) is not None:
        return f"{quoted(cell)} is not a number, as {reason} a decimal {_WORD[mark]}"
    if all(map(is_text, grid.text(column))) and grid.rows > 1:
        return f"{quoted(cell)} is not a number; a column of text can only be a --target of classes"
    return f"{quoted(cell)} is not a number"
