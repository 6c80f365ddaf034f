# SPDX-License-Identifier: Apache-2.0
"""A file as a rectangle of text cells, each row with its line."""

import io
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores_flow.data.cells import Cells, counted, quoted
from neurocores_flow.data.layout import (
    COMMENT,
    MAX_COLUMNS,
    CsvRecord,
    TableLayout,
    find_layout,
    records,
)
from neurocores_flow.data.text import read_lines

MAX_ROWS = 1_000_000
MAX_CELLS = 10_000_000


@dataclass(frozen=True, eq=False)
class Grid:
    path: Path
    separator: str
    cells: Cells  # [row, column]
    lines: Ints  # [row]
    names: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()  # what was skipped or assumed

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def rows(self) -> int:
        return len(self.lines)

    def text(self, column: int) -> Cells:
        """Return a column's cells as written. This is slow for many columns of a large table."""
        return self.cells[:, column]

    def cell(self, row: int, column: int) -> str:
        return str(self.cells[row, column])

    def with_header(self) -> Self:
        first, *others = (" ".join(cell.split()) for cell in self.cells[0])
        names = (first.removeprefix(COMMENT), *others)
        return replace(self, cells=self.cells[1:], lines=self.lines[1:], names=names)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def column(self, column: int) -> str:
        name = self.names[column] if self.names else ""
        return f"column {quoted(name) if name else column + 1}"

    def place(self, row: int, column: int) -> str:
        return f"line {self.lines[row]}, {self.column(column)}"

    def error(self, row: int, column: int, cause: str) -> InputError:
        return InputError(f"{self.path}, {self.place(row, column)}: {cause}")


def read_grid(path: Path) -> Grid:
    """Read a file's cells. Any header is left as the first row."""
    lines = read_lines(path)
    layout = find_layout(path, lines)
    starts, gaps, kept = _rows(path, lines, layout)
    del lines
    try:
        frame = pd.read_csv(
            kept,
            sep=layout.separator,
            header=None,
            usecols=range(layout.width),
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError:
        raise InputError(f"{path}, line {starts[-1]}: a quote is left open") from None
    cells = frame.to_numpy(dtype=object)
    if len(cells) != len(starts):
        raise InputError(f"{path} has quotes that leave its rows unclear")
    margin = next(at for at in range(layout.width) if any(map(str.strip, cells[:, at])))
    grid = Grid(path, layout.separator, cells[:, margin:], np.array(starts))
    if layout.titles:
        title = quoted(layout.separator.join(layout.titles[0].cells[: layout.titles[0].used]))
        grid = grid.noting(f"the table starts at line {layout.first.line}, below {title}")
    if gaps:
        grid = grid.noting(f"skipped {counted(len(gaps), 'empty row')}, from line {gaps[0]}")
    return grid


def _rows(
    path: Path, lines: list[str], layout: TableLayout
) -> tuple[list[int], list[int], io.BytesIO]:
    """Return each row's line number, the empty lines between rows, and the rows' text."""
    if layout.width > MAX_COLUMNS:
        raise InputError(f"{path} has {layout.width:,} columns; the maximum is {MAX_COLUMNS:,}")
    max_rows = min(MAX_ROWS, MAX_CELLS // layout.width)
    starts: list[int] = []
    gaps: list[int] = []
    kept, end = io.BytesIO(), layout.first.line
    for record in records(path, lines, layout.separator):
        if record.line < layout.first.line:
            continue
        if not record.used <= layout.width <= len(record.cells):
            raise _ragged(path, record, layout)
        starts.append(record.line)
        gaps += range(end + 1, record.line)
        end = record.last_line
        kept.write("".join(lines[record.line - 1 : record.last_line]).encode())
        if len(starts) > max_rows + 1:
            raise InputError(
                f"{path} has more than {max_rows:,} rows of {counted(layout.width, 'column')}; "
                f"the maximum is {MAX_ROWS:,} rows and {MAX_CELLS:,} cells"
            )
    kept.seek(0)
    return starts, gaps, kept


def _ragged(path: Path, record: CsvRecord, layout: TableLayout) -> InputError:
    hint = ""
    if record.last_line > record.line:
        hint = "; is a quote left open?"
    elif record.used > layout.width and layout.separator == ",":
        hint = "; a number or a label that holds a comma needs quotes"
    return InputError(
        f"{path}, line {record.line}: {counted(record.used, 'cell')}, starting "
        f"{quoted(record.cells[0])}, but line {layout.first.line} has {layout.width}{hint}"
    )
