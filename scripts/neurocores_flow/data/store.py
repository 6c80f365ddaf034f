# SPDX-License-Identifier: Apache-2.0
"""A table's cells, which pandas converts to text or to numbers when they are first needed."""

import re
import weakref
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores_flow.data.cells import Cells

HEAD = 100  # rows that stand for the table
NO_MARK = "\x01"  # as a decimal mark, it leaves every cell with a point or a comma unparsed

_CHUNK = 4_000_000  # cells parsed at a time
_TEXT_BATCH = 500_000  # cells that are worth converting to text along with a column
_GAPS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "?", "-"]
_FRACTION = re.compile(r"^[-+ ]*\d*([.,])\d+(?:[eE][-+]?\d+)? *$", re.MULTILINE)
# Before 3.1, pandas rounds a number correctly only if it is asked to.
_EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith(("2.", "3.0.")) else {}


@dataclass(frozen=True, eq=False)
class Parsed:
    numbers: Reals  # [column, row], with NaN for a missing cell
    is_plain: NDArray[np.bool_]  # [column]; only these columns of `numbers` are valid


@dataclass(eq=False)
class Store(ABC):
    rows: int
    width: int
    _texts: dict[int, Cells] = field(default_factory=dict, init=False)
    _parsed: dict[str, Parsed] = field(default_factory=dict, init=False)

    @abstractmethod
    def _as_text(self, columns: list[int], rows: int) -> Cells:
        """Return the first rows of some columns as text [row, column]."""

    @abstractmethod
    def _chunks(self, mark: str, rows: int) -> Iterator[pd.DataFrame]:
        """Yield the table, so many rows at a time, with its columns numbered from 0."""

    @cached_property
    def head(self) -> Cells:
        return self._as_text(list(range(self.width)), min(HEAD, self.rows))

    @cached_property
    def likely_mark(self) -> str:
        marks = Counter(_FRACTION.findall("\n".join(self.head.ravel())))
        return max(marks, key=marks.__getitem__, default=NO_MARK)

    def text(self, column: int) -> Cells:
        if column not in self._texts:
            count = max(1, _TEXT_BATCH // self.rows)
            self._load(list(range(self.width)[column - column % count :][:count]))
        return self._texts[column]

    def parsed(self, mark: str) -> Parsed:
        """Return the columns that are plain numbers with this decimal mark."""
        if mark not in self._parsed:
            numbers, is_plain = np.empty((self.width, self.rows)), np.ones(self.width, bool)
            start = 0
            for chunk in self._chunks(mark, _CHUNK // self.width):
                is_plain &= [kind.kind in "iuf" for kind in chunk.dtypes]
                plain = chunk.loc[:, is_plain].to_numpy(na_value=np.nan, dtype=float)
                numbers[is_plain, start : start + len(chunk)] = plain.T
                start += len(chunk)
            is_plain &= [not np.isinf(column).any() for column in numbers]
            self._load(np.flatnonzero(~is_plain).tolist())
            self._parsed[mark] = Parsed(numbers, is_plain)
        return self._parsed[mark]

    def _load(self, columns: list[int]) -> None:
        if columns := [at for at in columns if at not in self._texts]:
            self._texts.update(zip(columns, self._as_text(columns, self.rows).T, strict=True))


class Spool:
    """Holds a temporary file, and closes it when the last store lets go of it."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        weakref.finalize(self, file.close)


@dataclass(eq=False)
class CsvStore(Store):
    spool: Spool  # the rows alone, in UTF-8
    separator: str
    place: str  # of the last row, for a message
    start: int = 0  # the offset of the first row
    margin: int = 0  # empty columns at the left

    def _as_text(self, columns: list[int], rows: int) -> Cells:
        (frame,) = self._read(columns, rows, rows, dtype=object, na_filter=False)
        return frame.to_numpy(dtype=object)

    def _chunks(self, mark: str, rows: int) -> Iterator[pd.DataFrame]:
        options = {"na_values": _GAPS, "keep_default_na": False, "low_memory": False, **_EXACT}
        return self._read(list(range(self.width)), self.rows, rows, decimal=mark, **options)

    def _read(
        self, columns: list[int], rows: int, step: int, **options: Any
    ) -> Iterator[pd.DataFrame]:
        self.spool.file.seek(self.start)
        options |= {"usecols": [self.margin + at for at in columns], "skipinitialspace": True}
        try:
            for chunk in pd.read_csv(
                self.spool.file,
                sep=self.separator,
                header=None,
                nrows=rows,
                chunksize=step,
                **options,
            ):
                rows -= len(chunk)
                yield chunk
        except pd.errors.ParserError:
            raise InputError(f"{self.place}: a quote is left open") from None
        if rows:
            raise InputError(f"{self.place}: quotes above it leave the rows unclear")


@dataclass(eq=False)
class FrameStore(Store):
    frame: pd.DataFrame

    def _as_text(self, columns: list[int], rows: int) -> Cells:
        cells = np.empty((rows, len(columns)), dtype=object)
        for at, column in enumerate(columns):
            codes, values = pd.factorize(self.frame.iloc[:rows, column])
            texts = list(values.astype(str))
            if values.dtype.kind == "f":
                texts = [text.removesuffix(".0") for text in texts]
            cells[:, at] = np.array([*texts, ""], dtype=object)[codes]  # a missing cell's is -1
        return cells

    def _chunks(self, mark: str, rows: int) -> Iterator[pd.DataFrame]:
        return (self.frame.iloc[start : start + rows] for start in range(0, self.rows, rows))
