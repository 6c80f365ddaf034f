# SPDX-License-Identifier: Apache-2.0
"""A table's cells, which pandas converts to text or to numbers when they are first needed."""

import io
import os
import re
import weakref
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import IO, Any, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores_flow.data.cells import Cells
from neurocores_flow.jobs.process import cpu_count

HEAD = 100  # rows that stand for the table
NO_MARK = "\x01"  # as a decimal mark, it leaves every cell with a point or a comma unparsed

_T = TypeVar("_T")
_CHUNK = 2_000_000  # cells that a thread parses at a time
_THREADS = 4  # at most, as each holds a chunk
_WIDE = 32  # columns, from which a second pass costs more than a column of text
_TEXT_BATCH = 500_000  # cells that are worth converting to text along with a column
_GAPS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "?", "-"]
_FRACTION = re.compile(r"^[-+ ]*\d*([.,])\d+(?:[eE][-+]?\d+)? *$", re.MULTILINE)
# Before 3.1, pandas rounds a number correctly only if it is asked to.
_EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith(("2.", "3.0.")) else {}


class _Chunk:
    """Some rows as pandas parsed them. A column is plain if it is finite numbers and gaps."""

    def __init__(self, frame: pd.DataFrame) -> None:
        kinds = np.array([dtype.kind for dtype in frame.dtypes])
        self.is_number = np.isin(kinds, list("iuf"))
        self.numbers = frame.loc[:, self.is_number].to_numpy(dtype=float).T  # [column, row]
        if "f" not in kinds and np.abs(self.numbers).max(initial=0) < 2**15:
            self.numbers = self.numbers.astype(np.int16)  # pixels take a quarter of the memory
        self.is_plain, self.is_full = self.is_number.copy(), self.is_number.copy()
        self.is_plain[self.is_number] = ~np.isinf(self.numbers).any(axis=1)
        self.is_full[self.is_number] = np.isfinite(self.numbers).all(axis=1)
        self.texts: dict[int, Cells] = {}  # the columns in which pandas changed no cell
        for at in np.flatnonzero(~self.is_number).tolist():
            cells = np.asarray(frame.iloc[:, at], dtype=object)
            if infer_dtype(cells, skipna=False) == "string":
                self.texts[at] = cells

    def copy_to(self, target: Reals, columns: Ints) -> None:
        """Fill `target` [row, column]. A column that is not numbers gets arbitrary ones."""
        if len(self.numbers):
            target[:] = self.numbers[np.cumsum(self.is_number)[columns] - 1].T


@dataclass(eq=False)
class Store(ABC):
    rows: int
    width: int
    _texts: dict[int, Cells] = field(default_factory=dict, init=False)

    @abstractmethod
    def _as_text(self, rows: range, columns: list[int]) -> Cells:
        """Return a part of the table as text [row, column]."""

    @abstractmethod
    def _as_numbers(self, rows: range, mark: str) -> pd.DataFrame:
        """Return some rows, with a numeric type for each column that can have one."""

    @cached_property
    def head(self) -> Cells:
        return self._as_text(range(min(HEAD, self.rows)), list(range(self.width)))

    @cached_property
    def likely_mark(self) -> str:
        marks = Counter(_FRACTION.findall("\n".join(self.head.ravel())))
        return max(marks, key=marks.__getitem__, default=NO_MARK)

    @cached_property
    def _likely_labels(self) -> list[int]:
        """Return the outer columns that have few values, whose text is kept to save a pass."""
        outer = [0, self.width - 1] if self.width >= _WIDE else []
        return [at for at in outer if 2 * len({*self.head[:, at]}) <= HEAD]

    def text(self, column: int) -> Cells:
        if column in self._likely_labels:
            _ = self._chunks
        if column not in self._texts:
            count = max(1, _TEXT_BATCH // self.rows)
            self.load_text(range(self.width)[column - column % count :][:count])
        return self._texts[column]

    def rewrite(self, column: int, cells: Cells) -> None:
        """Replace the text of a column, from which its numbers are then read."""
        self.is_plain[column] = False
        self._texts[column] = cells

    def numbers(self, columns: Sequence[int]) -> Reals:
        """Return some columns [row, column], with NaN for a gap. Only plain ones are valid."""
        numbers, chosen = np.empty((self.rows, len(columns))), np.array(columns, dtype=int)
        chunks = self._chunks
        self._by_chunk(lambda rows: chunks[rows].copy_to(numbers[rows.start : rows.stop], chosen))
        return numbers

    @cached_property
    def is_plain(self) -> NDArray[np.bool_]:
        """Return which columns are finite numbers with the likely decimal mark, and gaps."""
        is_plain = np.all([each.is_plain for each in self._chunks.values()], axis=0)
        self.load_text(np.flatnonzero(~is_plain).tolist())
        return np.asarray(is_plain)

    @cached_property
    def is_full(self) -> NDArray[np.bool_]:
        """Return which columns are plain and have no gap."""
        return np.asarray(np.all([each.is_full for each in self._chunks.values()], axis=0))

    @cached_property
    def _chunks(self) -> dict[range, _Chunk]:
        mark = self.likely_mark
        chunks = dict(self._by_chunk(lambda rows: (rows, _Chunk(self._as_numbers(rows, mark)))))
        for at in range(self.width):
            parts = [each.texts.pop(at) for each in chunks.values() if at in each.texts]
            if len(parts) == len(chunks):
                self._texts[at] = np.concatenate(parts)
        return chunks

    def load_text(self, columns: Sequence[int]) -> None:
        """Convert several columns to text in one pass, for `text` to return."""
        if new := sorted({*columns} - self._texts.keys()):
            cells = np.concatenate(self._by_chunk(lambda rows: self._as_text(rows, new)))
            self._texts.update(zip(new, cells.T, strict=True))

    def _by_chunk(self, job: Callable[[range], _T]) -> list[_T]:
        rows, step = range(self.rows), _CHUNK // self.width
        with ThreadPoolExecutor(min(_THREADS, cpu_count())) as pool:
            return list(pool.map(job, (rows[start : start + step] for start in rows[::step])))


class Spool:
    """Holds a temporary file, and closes it when the last store lets go of it."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        weakref.finalize(self, file.close)


@dataclass(eq=False)
class CsvStore(Store):
    spool: Spool  # the rows alone, in UTF-8
    offsets: Ints  # of each row, and of the end
    separator: str
    place: str  # of the last row, which alone can have an open quote
    margin: int = 0  # empty columns at the left

    def without_margin(self) -> Self:
        for at in range(self.width):
            if any(map(str.strip, self.head[:, at])) or any(map(str.strip, self.text(at))):
                break
        return replace(self, width=self.width - at, margin=at) if at else self

    def without_first_row(self) -> Self:
        return replace(self, rows=self.rows - 1, offsets=self.offsets[1:])

    def _as_text(self, rows: range, columns: list[int]) -> Cells:
        return self._read(rows, columns, dtype=object, na_filter=False).to_numpy(dtype=object)

    def _as_numbers(self, rows: range, mark: str) -> pd.DataFrame:
        options = {"decimal": mark, "na_values": _GAPS, "keep_default_na": False, **_EXACT}
        as_text = {self.margin + at: object for at in self._likely_labels}
        return self._read(rows, range(self.width), dtype=as_text, **options)

    def _read(self, rows: range, columns: Sequence[int], **options: Any) -> pd.DataFrame:
        start, stop = self.offsets[[rows.start, rows.stop]]
        try:
            frame: pd.DataFrame = pd.read_csv(
                io.BytesIO(os.pread(self.spool.file.fileno(), stop - start, start)),
                sep=self.separator,
                header=None,
                usecols=[self.margin + at for at in columns],
                skipinitialspace=True,
                low_memory=False,
                **options,
            )
        except pd.errors.ParserError:
            raise InputError(f"{self.place}: a quote is left open") from None
        if len(frame) != len(rows):
            raise InputError(f"{self.place}: quotes above it leave the rows unclear")
        return frame


@dataclass(eq=False)
class FrameStore(Store):
    frame: pd.DataFrame

    def _as_text(self, rows: range, columns: list[int]) -> Cells:
        cells = np.empty((len(rows), len(columns)), dtype=object)
        for at, column in enumerate(columns):
            codes, values = pd.factorize(self.frame.iloc[rows.start : rows.stop, column])
            texts = [e.decode(errors="replace") if isinstance(e, bytes) else str(e) for e in values]
            if values.dtype.kind == "f":
                texts = [text.removesuffix(".0") for text in texts]
            cells[:, at] = np.array([*texts, ""], dtype=object)[codes]  # a missing cell's is -1
        return cells

    def _as_numbers(self, rows: range, mark: str) -> pd.DataFrame:
        return self.frame.iloc[rows.start : rows.stop]
