# SPDX-License-Identifier: Apache-2.0
"""Keeps a row with missing cells from passing for a title, a header or a spacer."""

from typing import Any

from sklearn.base import is_classifier

from neurocores.estimator import CoreEstimator
from neurocores.table.encoding import CATEGORY, NUMBER, UNUSED, Column, Encoding
from neurocores.table.units import is_amount
from neurocores_flow.data.cells import is_missing, is_text
from neurocores_flow.data.grid import Grid
from neurocores_flow.data.labels import is_class


def is_row_for(model: CoreEstimator[Any], cells: list[str]) -> bool:
    """Return whether the cells are, by position, a row of the table that a model was trained on."""
    encoding: Encoding | None = getattr(model, "encoding_", None)
    if not encoding:
        return False
    cells = [cell.strip() for cell in cells]
    if len(cells) > 2 and cells == ["", *map(str, range(len(cells) - 1))]:
        return False  # the header that pandas writes for an array
    has_label = len(cells) == len(encoding.columns) + 1 and is_classifier(model)
    if has_label and not is_class(cells.pop(getattr(model, "target_at_", -1)), model.classes_):
        return False
    if len(cells) != len(encoding.columns):
        return False
    known = [
        (column, cell)
        for column, cell in zip(encoding.columns, cells, strict=True)
        if column.kind != UNUSED and not is_missing(cell)
    ]
    has_evidence = "" in cells or any(column.kind == CATEGORY for column, _ in known)
    return bool(known) and has_evidence and all(_fits(*pair) for pair in known)


def empty_rows(grid: Grid, *, has_gaps: bool) -> list[int]:
    """Return the lines whose cells are all empty, and which are rows all the same.

    Where no other cell is missing, they are a spreadsheet's spacers, and at the end its padding. In
    a single column, though, only a missing cell is written as `""`.
    """
    if grid.width == 1:
        return list(grid.empty_lines)
    return [line for line in grid.empty_lines if has_gaps and line < grid.lines[-1]]


def _fits(column: Column, cell: str) -> bool:
    if column.kind == CATEGORY:
        return cell in column.categories
    if column.kind == NUMBER:
        return not is_text(cell) or is_amount(cell)
    return any(map(str.isdigit, cell))  # a date
