# SPDX-License-Identifier: Apache-2.0
"""Converts cells to numbers. A table has one decimal mark, which is inferred from its cells."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores_flow.data.cells import GROUPING, MINUS, TRUTH, Cells, is_missing, is_text, quoted
from neurocores_flow.data.grid import Grid
from neurocores_flow.data.store import NO_MARK

_OTHER = {".": ",", ",": "."}
_WORD = {".": "point", ",": "comma"}


class _Spelling:
    """The syntax of numbers with one decimal mark."""

    def __init__(self, mark: str) -> None:
        grouping = GROUPING + _OTHER[mark]
        whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+)"
        digits = rf"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
        self.number = re.compile(rf"[-+{MINUS}]?{digits}(?:[eE][-+]?[0-9]+)?")
        self.plain = str.maketrans(mark + MINUS, ".-", grouping)  # to what `float` reads

    def value(self, cell: str) -> float | None:
        cell = cell.strip()
        return float(cell.translate(self.plain)) if self.number.fullmatch(cell) else None


_SPELLINGS = {mark: _Spelling(mark) for mark in _OTHER}


def is_numeric(grid: Grid, column: int) -> bool:
    """Return whether a column holds only numbers, `true`, `false` and missing cells."""
    is_plain = bool(grid.store.is_plain[column])
    return is_plain or not any(map(is_text, pd.unique(grid.text(column))))


def read_numbers(
    grid: Grid, columns: Sequence[int], decimal: str | None, *, missing: bool = False
) -> Reals:
    """Return the numbers [row, column]. `decimal` is the user's choice of mark, if any.

    With `missing`, a missing cell is NaN instead of an error. An infinity is always an error.
    """
    if decimal is not None and decimal not in _SPELLINGS:
        raise InputError(f"--decimal is {quoted(decimal)}; choose '.' or ','")
    mark, reason = (decimal, "--decimal asks for") if decimal else _find_mark(grid, columns)
    is_done = grid.store.is_plain & (missing | grid.store.is_full)
    if grid.store.likely_mark not in (mark, NO_MARK):
        is_done = np.zeros_like(is_done)
        grid.store.load_text(columns)
    numbers = grid.store.numbers(columns)
    for at, column in enumerate(columns):
        if not is_done[column]:
            numbers[:, at] = _column(grid, column, mark, reason, missing)
    return numbers


def _find_mark(grid: Grid, columns: Sequence[int]) -> tuple[str, str]:
    """Return the decimal mark, and a phrase naming the first cell that requires it."""
    doubt, store, is_plain = None, grid.store, grid.store.is_plain

    def candidates() -> Iterator[tuple[int, Cells]]:  # the cheapest to look at first
        yield from ((at, store.head[:, at]) for at in columns)
        yield from ((at, grid.text(at)) for at in columns if not is_plain[at])
        if doubt or store.likely_mark == "," or (store.likely_mark, grid.separator) == (".", ";"):
            yield from ((at, store.head[:, at]) for at in range(grid.width) if is_plain[at])
            yield from ((at, grid.text(at)) for at in columns if is_plain[at])

    for column, cells in candidates():
        for row, cell in enumerate(cells):
            if "." not in cell and "," not in cell:
                continue
            fits = [mark for mark, each in _SPELLINGS.items() if each.value(cell) is not None]
            if len(fits) == 1:
                return fits[0], f"{quoted(cell)} ({grid.place(row, column)}) has"
            if fits and not doubt and column in columns and ("," in cell or grid.separator == ";"):
                doubt = row, column
    if doubt:
        cell = grid.cell(*doubt).strip()
        small, large = cell.replace(",", "."), re.sub("[.,]", "", cell)
        cause = f"{quoted(cell)} may be {small} or {large}; give --decimal , or --decimal ."
        raise grid.error(*doubt, cause)
    return ".", "the table has"


def _column(grid: Grid, column: int, mark: str, reason: str, missing: bool) -> Reals:
    """Convert a column that pandas does not, or name its first faulty cell."""
    codes, cells = pd.factorize(grid.text(column))
    is_truth = next((cell for cell in cells if not _is_gap(cell)), "").strip().lower() in TRUTH
    numbers = np.empty(len(cells))
    for at, cell in enumerate(cells):
        value = TRUTH.get(cell.strip().lower()) if is_truth else _SPELLINGS[mark].value(cell)
        if value is None and missing and _is_gap(cell):
            value = np.nan
        if value is None or abs(value) == np.inf:
            row = int(np.argmax(codes == at))
            raise grid.error(row, column, _fault(grid, row, column, mark, reason))
        numbers[at] = value
    return numbers[codes]


def _is_gap(cell: str) -> bool:
    return cell.strip() == "None" or (is_missing(cell) and "inf" not in cell.lower())


def _fault(grid: Grid, row: int, column: int, mark: str, reason: str) -> str:
    cell = grid.cell(row, column).strip()
    if not cell:
        return "the cell is empty"
    if is_missing(cell):
        return f"{quoted(cell)} is not a finite number"
    if _SPELLINGS[mark].value(cell) in (np.inf, -np.inf):
        return f"{quoted(cell)} is too large for a finite number"
    if _SPELLINGS[_OTHER[mark]].value(cell) is not None:
        return f"{quoted(cell)} is not a number, as {reason} a decimal {_WORD[mark]}"
    if all(map(is_text, grid.text(column))) and grid.rows > 1:
        return f"{quoted(cell)} is not a number; a column of text can only be a --target of classes"
    return f"{quoted(cell)} is not a number"
