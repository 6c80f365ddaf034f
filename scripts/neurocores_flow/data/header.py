# SPDX-License-Identifier: Apache-2.0
"""Decides whether the first row of a grid is a header."""

from collections.abc import Sequence
from itertools import pairwise

from neurocores.errors import InputError
from neurocores_flow.data.cells import TARGET_NAMES, TRUTH, is_number, is_text, listed, name_key
from neurocores_flow.data.grid import Grid

_MIN_SERIES = 3  # rising numbers that begin to look like names
_LONG_COUNT = 5  # that no row of data is likely to be
_MIN_ROWS = 10  # that give a column a range


def split_header(grid: Grid, header: bool | None, expected: Sequence[str] = ()) -> Grid:
    """Split off any header. `header` is the user's option, and `expected` the likely names."""
    if grid.separator is None:
        return grid
    top = grid.store.head[0]
    if header is None:
        is_expected = bool(expected) and set(map(name_key, expected)) <= set(map(name_key, top))
        header = is_expected or (not grid.is_data and _is_header(grid))
        if not header:
            grid = grid.noting(f"line {grid.lines[0]} is read as data, not as a header")
        elif any(map(is_number, top)) and not is_expected:
            grid = grid.noting(f"line {grid.lines[0]} is read as a header, not as data")
    if header and grid.rows == 1:
        raise InputError(f"{grid.path} has no rows below its header, {listed(list(top))}")
    return grid.with_header() if header else grid


def _is_header(grid: Grid) -> bool:
    top, body = [cell.strip() for cell in grid.store.head[0]], grid.store.head[1:]
    pairs = zip(top, grid.store.head[:2][-1], strict=True)  # a lone row is paired with itself
    truths = sum({cell.lower(), below.strip().lower()} <= TRUTH.keys() for cell, below in pairs)
    if not (truths or any(map(is_number, top))):
        recurring = sum(top[at] in map(str.strip, body[:, at]) for at in range(grid.width))
        return any(map(is_text, top)) and 2 * recurring <= grid.width  # else they are categories
    if not len(body):
        return False
    words = [at for at in range(grid.width) if is_text(top[at])]
    above_numbers = {at for at in words if 2 * sum(map(is_text, body[:, at])) < len(body)}
    for at in words:
        if top[at] in map(str.strip, body[:, at] if at in above_numbers else grid.text(at)[1:]):
            return False  # a label, which other rows have too
    numbers = [top[at] for at in range(grid.width) if is_number(top[at])]
    names_target = any(name_key(top[at]) in TARGET_NAMES for at in words)
    if len(above_numbers) > len(numbers) + truths or names_target:
        return True
    # pandas numbers its columns from 0, but a short count may well be a row of integers.
    fractions = _mostly_fractions(grid)
    if _counts_from(0, numbers) and (fractions or len(numbers) >= _LONG_COUNT):
        return True
    counts = _counts_from(0, numbers) or _counts_from(1, numbers)
    doubtful = counts and (fractions or grid.width > _MIN_SERIES)
    if doubtful or above_numbers or _may_be_a_series(grid, named=bool(words)):
        raise InputError(
            f"{grid.path}, line {grid.lines[0]}: {listed(top)} may be names or data; "
            "give --header or --no-header"
        )
    return False


def _counts_from(first: int, numbers: list[str]) -> bool:
    return len(numbers) >= _MIN_SERIES and numbers == [
        str(first + at) for at in range(len(numbers))
    ]


def _mostly_fractions(grid: Grid) -> bool:
    below = [cell.strip() for cell in grid.store.head[1:].ravel() if is_number(cell)]
    return 2 * sum(not cell.lstrip("-").isdigit() for cell in below) > len(below)


def _may_be_a_series(grid: Grid, *, named: bool) -> bool:
    """Return whether the first row may be ordered numeric names, such as wavelengths or years."""
    columns = [at for at in range(grid.width) if _value(grid.cell(0, at)) is not None]
    values = [_value(grid.cell(0, at)) or 0 for at in columns]
    steps = [after - before for before, after in pairwise(values)]
    if len(values) < _MIN_SERIES or grid.rows <= _MIN_ROWS:
        return False
    if not (min(steps) > 0 or max(steps) < 0):
        return False
    if named and len(set(steps)) == 1:
        return True
    outside = 0
    for at, value in zip(columns, values, strict=True):
        below = [each for each in map(_value, grid.store.head[1:, at]) if each is not None]
        if below:
            reach = max(below) - min(below)
            outside += not min(below) - reach <= value <= max(below) + reach
    return 2 * outside > len(values)


def _value(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".")) if is_number(cell) else None
    except ValueError:
        return None
