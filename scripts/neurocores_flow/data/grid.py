# SPDX-License-Identifier: Apache-2.0
"""A file as a rectangle of cells, each row with its line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, tee
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores_flow.data.cells import Cells, counted, quoted
from neurocores_flow.data.formats import Text, check_size, open_table
from neurocores_flow.data.layout import COMMENT, RowTest, find_layout, table_rows
from neurocores_flow.data.store import CsvStore, FrameStore, Spool, Store


@dataclass(frozen=True, eq=False)
class Grid:
    path: Path
    separator: str | None  # None if the file has no lines of text, and so no doubt of its header
    store: Store
    lines: Ints  # [row]
    names: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()  # what was skipped or assumed
    is_data: bool = False  # its first row is known to be no header
    empty_lines: tuple[int, ...] = ()  # of the skipped rows that have all their cells, each empty
    skipped_lines: tuple[int, ...] = ()  # of those and of blank lines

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
        assert isinstance(self.store, CsvStore)
        first, *others = (" ".join(cell.split()) for cell in self.store.head[0])
        names = (first.removeprefix(COMMENT), *others)
        store = self.store.without_first_row()
        return replace(self, store=store, lines=self.lines[1:], names=names)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def column(self, column: int) -> str:
        name = self.names[column] if self.names else ""
        return f"column {quoted(name) if name else column + 1}"

    def place(self, row: int, column: int) -> str:
        return f"{'line' if self.separator else 'row'} {self.lines[row]}, {self.column(column)}"

    def error(self, row: int, column: int, cause: str) -> InputError:
        return InputError(f"{self.path}, {self.place(row, column)}: {cause}")


def read_grid(path: Path, is_row: RowTest | None = None) -> Grid:
    """Read a file's cells. Any header of a text or a sheet is left as the first row."""
    with open_table(path) as table:
        if isinstance(table, Text):
            return _from_text(path, table, is_row)
    store = FrameStore(*table.frame.shape, table.frame)
    return Grid(path, None, store, np.arange(1, store.rows + 1), table.names)


def _from_text(path: Path, text: Text, is_row: RowTest | None) -> Grid:
    (lines,) = tee(text.lines, 1)
    layout = find_layout(path, lines, text.separator, is_row)
    spool = Spool(TemporaryFile())  # noqa: SIM115
    starts, gaps, offsets, end = list[int](), list[int](), [0], layout.first.line - 1
    empty = []
    for line, row in table_rows(path, islice(lines, end, None), layout):
        if not row:
            empty.append(line)
            continue
        check_size(path, len(starts), layout.width)
        starts.append(line)
        gaps += range(end + 1, line)
        end = line + row.count("\n", 0, -1) if '"' in row else line
        offsets.append(offsets[-1] + spool.file.write(row.encode()))
    spool.file.flush()
    last = f"{path}, line {starts[-1]}"
    store = CsvStore(len(starts), layout.width, spool, np.array(offsets), layout.separator, last)
    grid = Grid(
        path,
        layout.separator,
        store if layout.is_data else store.without_margin(),
        np.array(starts),
        notes=text.notes,
        is_data=layout.is_data,
        empty_lines=tuple(empty),
        skipped_lines=tuple(gaps),
    )
    if layout.titles:
        title = quoted(layout.separator.join(layout.titles[0].cells[: layout.titles[0].used]))
        grid = grid.noting(f"the table starts at line {layout.first.line}, below {title}")
    return grid.noting(*skip_notes(gaps))


def skip_notes(lines: Sequence[int]) -> list[str]:
    return [f"skipped {counted(len(lines), 'empty row')}, from line {lines[0]}"] if lines else []
