# SPDX-License-Identifier: Apache-2.0
"""Opens a table's file with the library for its format, which its first bytes tell."""

import gzip
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import arff
import numpy as np
import pandas as pd

from neurocores.errors import InputError
from neurocores_flow.data.cells import counted, listed, quoted
from neurocores_flow.data.text import read_lines
from neurocores_flow.tools import require_library

MAX_BYTES = 5 * 2**30
MAX_ROWS = 1_000_000
MAX_COLUMNS = 4096
MAX_CELLS = 200_000_000
MAX_SLOW_CELLS = 50_000_000  # of xlsx and ARFF, whose libraries make an object of each
MAX_RATIO = 100  # of a compressed file's unpacked size to its own, beyond an allowance
ALLOWANCE = 128 * 2**20
XLSX_ALLOWANCE = 16 * 2**20  # less, as XML is slow to parse

_SHEET_ROWS = 2**20  # the most that Excel has
# liac-arff cuts the fraction off an `integer` and refuses a `date`, so both are read as text.
_ARFF_AS_TEXT = re.compile(r"""^(\s*@attribute\s+('.*?'|".*?"|\S+)\s+)(integer|date)\b.*""", re.I)


@dataclass(frozen=True, eq=False)
class Text:
    lines: Iterator[str]
    separator: str | None = None  # if the format fixes it
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Frame:
    frame: pd.DataFrame
    is_named: bool = True

    @property
    def names(self) -> tuple[str, ...] | None:
        return tuple(" ".join(str(e).split()) for e in self.frame) if self.is_named else None


@contextmanager
def open_table(path: Path) -> Iterator[Text | Frame]:
    """Open a file or a pipe, which gzip may have compressed."""
    with ExitStack() as stack:
        try:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            if not file.seekable():
                file = _copy(path, file, stack.enter_context(TemporaryFile()))
            _check_bytes(path, size := file.seek(0, io.SEEK_END), MAX_BYTES)
            if _start(file, 2) == b"\x1f\x8b":
                with _reading(path, "gzip"), gzip.open(file) as unpacked:
                    file = _copy(path, unpacked, stack.enter_context(TemporaryFile()), packed=file)
            table = _read(path, file, size)
            if isinstance(table, Frame) and table.frame.empty:
                raise InputError(f"{path} is empty")
            yield table
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None


def check_size(path: Path, rows: int, width: int, cells: int | None = None) -> None:
    """Refuse a table that has, or has so far, too many rows, columns or cells."""
    cells = min(cells or MAX_CELLS, MAX_CELLS)
    if width > MAX_COLUMNS:
        raise InputError(f"{path} has {width:,} columns; the maximum is {MAX_COLUMNS:,}")
    if rows > MAX_ROWS or rows * width > cells:
        raise InputError(
            f"{path} has more than {min(MAX_ROWS, cells // max(width, 1)):,} rows of "
            f"{counted(width, 'column')}; the maximum is {MAX_ROWS:,} rows and {cells:,} cells"
        )


def _read(path: Path, file: IO[bytes], size: int) -> Text | Frame:
    start = _start(file, 8)
    if start.startswith(b"PAR1\x15"):
        with _reading(path, "Parquet"):
            return _parquet(path, file, size)
    if start.startswith(b"\x93NUMPY"):
        with _reading(path, "numpy"):
            return _arrays(path, {"": np.load(file, allow_pickle=False)})
    if start.startswith(b"PK\x03\x04"):
        with _reading(path, "xlsx or npz"):
            return _archive(path, file, size)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or encrypted Excel file; save it as xlsx or CSV")
    lines = read_lines(path, file)
    top = []
    for line in lines:
        top.append(line)
        if line.strip() and not line.lstrip().startswith("%"):
            break
    if top and re.match(r"\s*@relation\s", top[-1], re.IGNORECASE):
        with _reading(path, "ARFF"):
            return _arff(path, chain(top, lines))
    return Text(chain(top, lines))


def _archive(path: Path, file: IO[bytes], size: int) -> Text | Frame:
    members = zipfile.ZipFile(file).infolist()
    names, unpacked = [each.filename for each in members], sum(each.file_size for each in members)
    file.seek(0)
    if all(name.endswith(".npy") for name in names):
        _check_bytes(path, unpacked, _room(size))
        return _arrays(path, dict(np.load(file, allow_pickle=False)))
    if "xl/workbook.xml" not in names:
        raise InputError(f"{path} is a zip archive, but not xlsx or npz; it holds {listed(names)}")
    _check_bytes(path, unpacked, _room(size, XLSX_ALLOWANCE))
    return _xlsx(path, file)


def _xlsx(path: Path, file: IO[bytes]) -> Text:
    """Return the first visible sheet as CSV, since it may have titles and empty rows too."""
    require_library("openpyxl")
    from openpyxl import load_workbook

    book = load_workbook(file, read_only=True, data_only=True)
    sheet, *others = (each for each in book.worksheets if each.sheet_state == "visible")
    sheet.reset_dimensions()  # some programs write them wrongly
    rows, width = list[list[object]](), 0
    for row in map(list, islice(sheet.values, _SHEET_ROWS)):
        while row and row[-1] is None:  # an empty cell that has a style
            row.pop()
        if row:
            check_size(path, len(rows), width := max(width, len(row)), MAX_SLOW_CELLS)
        rows.append(row)
    while rows and not rows[-1]:
        rows.pop()
    frame = pd.DataFrame(rows, dtype=object)
    for at in frame:
        cells = [" ".join(e.splitlines()) if isinstance(e, str) else e for e in frame[at]]
        if all(e.time() == time() for e in cells if isinstance(e, datetime)):
            cells = [e.date() if isinstance(e, datetime) else e for e in cells]
        frame[at] = pd.Series(cells, dtype=object)
    lines = (
        frame.iloc[at : at + 100].to_csv(header=False, index=False)
        for at in range(0, len(frame), 100)
    )
    notes = (f"only the first sheet, {quoted(sheet.title)}, is read",) if others else ()
    return Text(chain.from_iterable(map(io.StringIO, lines)), ",", notes)


def _parquet(path: Path, file: IO[bytes], size: int) -> Frame:
    require_library("pyarrow")
    from pyarrow import parquet

    about = parquet.read_metadata(file)
    check_size(path, about.num_rows, about.num_columns)
    groups = map(about.row_group, range(about.num_row_groups))
    _check_bytes(path, sum(each.total_byte_size for each in groups), _room(size))
    if nested := [each.path for each in about.schema if each.path != each.name]:
        raise InputError(f"{path} has lists or records, not cells, in {listed(nested)}")
    # A dictionary keeps a text that many rows repeat from being copied for each.
    frame = parquet.ParquetFile(file, read_dictionary=about.schema.names).read().to_pandas()
    frame = frame.reset_index() if any(frame.index.names) else frame
    dates = frame.select_dtypes(["datetime", "datetimetz"])
    return Frame(frame.astype(dict.fromkeys(dates, "string")))


def _arff(path: Path, lines: Iterator[str]) -> Frame:
    table = arff.load(
        (_ARFF_AS_TEXT.sub(r"\1string", e) for e in lines), return_type=arff.DENSE_GEN
    )
    names = [name for name, _ in table["attributes"]]
    check_size(path, 0, len(names))
    rows = list(islice(table["data"], min(MAX_ROWS, MAX_SLOW_CELLS // len(names)) + 1))
    check_size(path, len(rows), len(names), MAX_SLOW_CELLS)
    return Frame(pd.DataFrame(rows, columns=names))


def _arrays(path: Path, arrays: dict[str, np.ndarray]) -> Frame:
    """Set arrays side by side, the one with several columns first. An image becomes a row."""
    wide = [name for name, each in arrays.items() if each.ndim and each[:1].size > 1]
    if len(wide) > 1 or len({each.shape[:1] or name for name, each in arrays.items()}) > 1:
        shapes = listed([f"{name} {each.shape}" for name, each in arrays.items()])
        raise InputError(f"{path} holds {shapes}; save one matrix, and vectors of the same length")
    parts = {name: np.atleast_1d(arrays[name]) for name in [*wide, *arrays]}
    rows = len(next(iter(parts.values())))
    check_size(
        path, rows, sum(len(each.dtype.names or ()) or each[:1].size for each in parts.values())
    )
    frames = []
    for name, each in parts.items():
        values = each.astype(each.dtype.newbyteorder("="), copy=False)
        if values.dtype.names:
            frames.append(pd.DataFrame(values))
        else:
            values = values.reshape(rows, each[:1].size)
            frames.append(pd.DataFrame(values, columns=[name] * values.shape[1], copy=False))
    frame = pd.concat(frames, axis=1)
    if odd := [kind for kind in frame.dtypes if kind.kind in "cV"]:
        raise InputError(f"{path} holds {odd[0]}, not real numbers or text")
    return Frame(frame, is_named=not wide and all(frame.columns) and "arr_0" not in arrays)


@contextmanager
def _reading(path: Path, form: str) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into a refusal of one line."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and the like
            yield
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        cause = re.sub(",? (?:in|at) line -1", "", cause)  # liac-arff does not count its rows
        raise InputError(f"{path} cannot be read as {form}: {cause}") from None


def _start(file: IO[bytes], count: int) -> bytes:
    file.seek(0)
    start = file.read(count)
    file.seek(0)
    return start


def _copy(
    path: Path, source: IO[bytes] | gzip.GzipFile, copy: IO[bytes], packed: IO[bytes] | None = None
) -> IO[bytes]:
    """Copy a stream, which may be unpacking the file `packed`, until it passes a limit."""
    while block := source.read(2**20):
        copy.write(block)
        _check_bytes(path, copy.tell(), _room(packed.tell()) if packed else MAX_BYTES)
    return copy


def _room(size: int, allowance: int | None = None) -> int:
    return min(MAX_BYTES, (allowance or ALLOWANCE) + MAX_RATIO * size)


def _check_bytes(path: Path, count: int, limit: int) -> None:
    if count > limit == MAX_BYTES:
        raise InputError(f"{path} is larger than {limit >> 30} GiB, the limit for a table")
    if count > limit:
        raise InputError(
            f"{path} unpacks to more than {MAX_RATIO} times its size; save it as plain CSV"
        )
