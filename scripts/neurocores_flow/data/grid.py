# SPDX-License-Identifier: Apache-2.0
"""A file as a rectangle of cells, each row with its line."""

from dataclasses import dataclass, replace
from itertools import islice, tee
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores_flow.data.cells import Cells, counted, quoted
from neurocores_flow.data.formats import Frame, Text, check_size, open_table
from neurocores_flow.data.layout import COMMENT, find_layout, table_rows
from neurocores_flow.data.store import CsvStore, FrameStore, Spool, Store


@dataclass(frozen=True, eq=False)
class Grid:
    path: Path
    separator: str | None  # None if the file has no lines of text, and so no doubt of its header
    store: Store
    lines: Ints  # [row]
    names: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()  # what was skipped or assumed
    body: Store | None = None  # the rows below the first

    @property
    def width(self) -> int:
        return self.store.width

    @property
    def rows(self) -> int:
        return len(self.lines)

    def text(self, column: int) -> Cells:
        """Return a column's cells as written. This is slow for many columns of a large table."""
        return self.store.text(column)

    def cell(self, row: int, column: int) -> str:
        head = self.store.head
        return str(head[row, column] if 0 <= row < len(head) else self.text(column)[row])

    def with_header(self) -> Self:
        assert self.body
        first, *others = (" ".join(cell.split()) for cell in self.store.head[0])
        names = (first.removeprefix(COMMENT), *others)
        return replace(self, store=self.body, lines=self.lines[1:], names=names, body=None)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def column(self, column: int) -> str:
        name = self.names[column] if self.names else ""
        return f"column {quoted(name) if name else column + 1}"

    def place(self, row: int, column: int) -> str:
        return f"{'line' if self.separator else 'row'} {self.lines[row]}, {self.column(column)}"

    def error(self, row: int, column: int, cause: str) -> InputError:
        return InputError(f"{self.path}, {self.place(row, column)}: {cause}")


def read_grid(path: Path) -> Grid:
    """Read a file's cells. Any header of a text or a sheet is left as the first row."""
    with open_table(path) as table:
        return _from_text(path, table) if isinstance(table, Text) else _from_frame(path, table)


def _from_frame(path: Path, table: Frame) -> Grid:
    if table.frame.empty:
        raise InputError(f"{path} is empty")
    rows, width = table.frame.shape
    names = tuple(" ".join(str(name).split()) for name in table.frame) if table.is_named else None
    return Grid(path, None, FrameStore(rows, width, table.frame), np.arange(1, rows + 1), names)


def _from_text(path: Path, text: Text) -> Grid:
    (lines,) = tee(text.lines, 1)
    layout = find_layout(path, lines, text.separator)
    spool = Spool(TemporaryFile())  # noqa: SIM115
    starts, gaps, end, second = list[int](), list[int](), layout.first.line - 1, 0
    for line, row in table_rows(path, islice(lines, end, None), layout):
        check_size(path, len(starts), layout.width)
        starts.append(line)
        gaps += range(end + 1, line)
        end = line + row.count("\n", 0, -1) if '"' in row else line
        size = spool.file.write(row.encode())
        second = second or size
    store = CsvStore(
        len(starts), layout.width, spool, layout.separator, f"{path}, line {starts[-1]}"
    )
    margin = next(
        at
        for at in range(layout.width)
        if any(map(str.strip, store.head[:, at])) or any(map(str.strip, store.text(at)))
    )
    store = replace(store, width=store.width - margin, margin=margin) if margin else store
    body = replace(store, rows=store.rows - 1, start=second)
    grid = Grid(path, layout.separator, store, np.array(starts), notes=text.notes, body=body)
    if layout.titles:
        title = quoted(layout.separator.join(layout.titles[0].cells[: layout.titles[0].used]))
        grid = grid.noting(f"the table starts at line {layout.first.line}, below {title}")
    if gaps:
        grid = grid.noting(f"skipped {counted(len(gaps), 'empty row')}, from line {gaps[0]}")
    return grid
