# SPDX-License-Identifier: Apache-2.0
"""Every file format gives the rows of the clean CSV, and a damaged or hostile file is refused."""

import gzip
import io
import os
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from neurocores.errors import InputError
from neurocores_flow.data import formats, store, text, training_rows
from neurocores_flow.data.grid import read_grid
from neurocores_flow.data.header import split_header
from neurocores_flow.data.numbers import is_numeric, read_numbers
from neurocores_flow.tools import require_library

COLUMNS = {"a": [1.234, 0.1 + 0.7, 3, 5.75], "b": [-2, 7, 4, 7], "kind": ["été", "a, b"] * 2}
FRAME = pd.DataFrame(COLUMNS)
FEATURES = FRAME[["a", "b"]].to_numpy()
CSV = FRAME.to_csv(index=False).encode()
ARFF = "% made up\n@RELATION t\n@attribute 'a' integer\n@attribute b real\n"
ARFF += "@attribute kind {été,'a, b'}\n@data\n"
ARFF += FRAME.to_csv(index=False, header=False, quotechar="'")


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def xlsx(**cells):
    book = openpyxl.Workbook()
    for row in (["Title"], [], list(FRAME), *FRAME.to_numpy().tolist()):
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.create_sheet("remarks")
    return saved(book.save)


def parquet(columns=COLUMNS):
    require_library("pyarrow")
    import pyarrow.parquet

    return saved(lambda file: pyarrow.parquet.write_table(pyarrow.table(columns), file))


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture
def table(tmp_path):
    def write(content):
        (path := tmp_path / "table").write_bytes(content)
        return path

    return write


def grid_of(path):
    return split_header(read_grid(path), None)


NAMED = {
    "gzip": lambda: gzip.compress(CSV),
    "gzip of UTF-16": lambda: gzip.compress(CSV.decode().encode("utf-16")),
    "xlsx": xlsx,
    "Parquet": parquet,
    "ARFF": ARFF.encode,
    "gzip of ARFF": lambda: gzip.compress(ARFF.encode()),
    "npy of records": lambda: saved(np.save, np.rec.fromarrays(COLUMNS.values(), names="a,b,kind")),
    "npz of columns": lambda: saved(np.savez_compressed, **COLUMNS),
}


@pytest.mark.parametrize("make", NAMED.values(), ids=NAMED)
def test_a_format_gives_the_same_rows_from_a_file_and_from_a_pipe(table, make):
    source, sink = os.pipe()
    os.write(sink, make())
    os.close(sink)
    for path in (table(make()), f"/dev/fd/{source}"):
        rows = training_rows(path, "kind")
        assert rows.features.tolist() == FEATURES.tolist()
        assert (rows.target.tolist(), rows.names) == (COLUMNS["kind"], ("a", "b"))
    os.close(source)


@pytest.mark.parametrize(
    "content",
    [
        saved(np.save, np.column_stack([FEATURES, [0, 1, 0, 1]]).astype(">f8")),
        saved(np.savez, y=[0, 1, 0, 1], X=FEATURES.reshape(4, 1, 2)),
    ],
    ids=["npy", "npz"],
)
def test_a_matrix_is_a_table_with_no_header(table, content):
    rows = training_rows(table(content), None)
    assert (rows.features.tolist(), rows.target.tolist()) == (FEATURES.tolist(), [0, 1, 0, 1])
    assert rows.names is None


def test_a_sheet_keeps_its_row_numbers_and_other_sheets_are_noted(table):
    grid = grid_of(table(xlsx(A3="a\n(mm)", B5=None)))
    assert (grid.lines.tolist(), grid.names[0]) == ([4, 5, 6, 7], "a (mm)")
    assert grid.notes[0] == "only the first sheet, 'Sheet', is read"
    with pytest.raises(InputError, match="line 5, column 'b': the cell is empty"):
        read_numbers(grid, [1], None)


def test_dates_are_written_as_in_a_csv_file(table):
    days, hours = [datetime(2020, 1, 2), None], [datetime(2020, 1, 2), datetime(2020, 1, 2, 3)]
    cells = {
        f"{name}{at + 4}": e[at % 2] for name, e in [("A", days), ("B", hours)] for at in range(4)
    }
    for content in (xlsx(**cells), parquet({"a": days, "b": hours})):
        assert grid_of(table(content)).store.head[:2, :2].tolist() == [
            ["2020-01-02", "2020-01-02 00:00:00"],
            ["", "2020-01-02 03:00:00"],
        ]


def test_a_style_far_from_the_table_is_no_cell(table):
    book = openpyxl.load_workbook(io.BytesIO(xlsx()))
    book.active["XFD9"].number_format = "0.0"
    assert grid_of(table(saved(book.save))).names == ("a", "b", "kind")


def test_a_null_is_a_missing_cell(table):
    grid = grid_of(table(parquet({"a": [1, None], "on": [None, True], "k": [None, "p"]})))
    np.testing.assert_equal(
        read_numbers(grid, [0, 1], None, missing=True), [[1, np.nan], [np.nan, 1]]
    )
    assert [grid.text(at).tolist() for at in (0, 2)] == [["1", ""], ["", "p"]]
    with pytest.raises(InputError, match="row 2, column 'a': the cell is empty"):
        read_numbers(grid, [0], None)


@pytest.mark.parametrize("name", ["gzip", "xlsx", "Parquet", "npy of records", "npz of columns"])
def test_a_file_cut_short_is_refused_in_one_line(table, name):
    with pytest.raises(InputError, match="table cannot be read as") as refusal:
        read_grid(table(NAMED[name]()[:-20]))
    assert "\n" not in str(refusal.value)


REFUSALS = {
    "pickle": (lambda: saved(np.save, FRAME.to_numpy()), "allow_pickle"),
    "pickle in npz": (lambda: saved(np.savez, FRAME.to_numpy()), "allow_pickle"),
    "two tables": (lambda: saved(np.savez, p=FEATURES, q=FEATURES), "save one matrix"),
    "two lengths": (lambda: saved(np.savez, X=FEATURES, y=[1]), r"'y \(1,\)'; save one matrix"),
    "complex": (lambda: saved(np.save, FEATURES * 1j), "holds complex128"),
    "no rows": (lambda: saved(np.save, FEATURES[:0]), "is empty"),
    "lists": (lambda: parquet({"a": [[1], [2]]}), "has lists or records"),
    "long ARFF row": (lambda: (ARFF + "1,2,été,3\n").encode(), "as ARFF: .*format: 1,2,été,3"),
    "other archive": (lambda: zipped("t.csv", CSV), "not xlsx or npz; it holds 't.csv'"),
    "xls": (lambda: b"\xd0\xcf\x11\xe0" + bytes(9), "save it as xlsx"),
    "gzip bomb": (lambda: gzip.compress(b"1,2\n" * 2**18), "unpacks to more than 100 times"),
    "npz bomb": (lambda: saved(np.savez_compressed, np.zeros(2**18)), "unpacks to more"),
    "xlsx bomb": (lambda: zipped("xl/workbook.xml", b" " * 2**20), "unpacks to more"),
    "far cell": (lambda: xlsx(XFD9=1), "has 16,384 columns"),
    "endless line": (lambda: b"1," * 2**19, "line 1 is too long"),
}


@pytest.mark.parametrize(("make", "message"), REFUSALS.values(), ids=REFUSALS)
def test_a_file_that_is_no_table_is_refused(table, monkeypatch, make, message):
    monkeypatch.setattr(formats, "ALLOWANCE", 1)
    monkeypatch.setattr(formats, "XLSX_ALLOWANCE", 1)
    with pytest.raises(InputError, match=message):
        read_grid(table(make()))


@pytest.mark.parametrize("make", NAMED.values(), ids=NAMED)
def test_every_format_has_a_limit_of_cells(table, monkeypatch, make):
    monkeypatch.setattr(formats, "MAX_CELLS", 8)
    with pytest.raises(InputError, match=r"more than 2 rows of 3 columns; .* 8 cells"):
        read_grid(table(make()))


@pytest.mark.parametrize("label", ["\u22122", "€", "µ±§¶", "猫", "Ã"])
def test_utf_8_is_never_taken_for_another_encoding(table, monkeypatch, label):
    content = ("a,y\n" + f"1,{label}\n" * 9).encode()
    for sample in range(len(content) - 6, len(content) + 2):
        monkeypatch.setattr(text, "ENCODING_SAMPLE", sample)
        assert set(read_grid(table(content)).text(1)) == {"y", label}


@pytest.mark.parametrize(("separator", "mark"), [",.", ";,", ";.", " ."])
@pytest.mark.parametrize("first", ["7", "0.5", "1.234"])
def test_a_table_of_many_chunks_is_read_whole(table, monkeypatch, separator, mark, first):
    monkeypatch.setattr(store, "_CHUNK", 200)
    monkeypatch.setattr(store, "_TEXT_BATCH", 1)
    rows = [[first, "1", "2", "p"]] * 150 + [
        ["0.25", "?", "1'000", '"q r"'],
        ["1e3", "007", "2", "p"],
    ]
    lines = [separator.join(row).replace(".", mark) for row in [list("abck"), *rows]]
    grid = grid_of(table("\n".join(lines).encode()))
    expected = [[float(first), 1, 2]] * 150 + [[0.25, np.nan, 1000], [1000, 7, 2]]
    np.testing.assert_equal(read_numbers(grid, [0, 1, 2], None, missing=True), expected)
    assert [is_numeric(grid, at) for at in range(4)] == [True, True, True, False]
    assert (grid.text(1)[-2:].tolist(), grid.cell(150, 3)) == (["?", "007"], "q r")
    with pytest.raises(InputError, match=r"line 152, column 'b': '\?' is not a finite"):
        read_numbers(grid, [1], None)


def test_the_option_overrules_the_mark_that_pandas_was_given(table):
    grid = grid_of(table(b"a;b;k\n1.234;40000;p\n5.678;-7;q\n"))
    assert read_numbers(grid, [1, 0], ",").tolist() == [[40000, 1234], [-7, 5678]]
    assert read_numbers(grid, [1, 0], ".").tolist() == [[40000, 1.234], [-7, 5.678]]


@pytest.mark.parametrize("last", ["007", "NA"])
def test_the_label_of_a_wide_table_stays_as_written(table, monkeypatch, last):
    monkeypatch.setattr(store, "_CHUNK", 80)
    labels = ["1", "2", "1.0", "+2", last]
    rows = [",".join([str(at), *["40000" if at else "-7"] * 38, e]) for at, e in enumerate(labels)]
    grid = grid_of(table("\n".join([",".join(f"c{at}" for at in range(40)), *rows]).encode()))
    assert grid.text(39).tolist() == labels
    assert read_numbers(grid, [1, 0], None).T.tolist() == [[-7, *[40000] * 4], [0, 1, 2, 3, 4]]


def test_a_column_of_gaps_and_numbers_is_never_converted_to_text(table, monkeypatch):
    grid = grid_of(table(b"a;b;k\n" + b"0,5;NA;p\n;2;q\n" * 99))
    monkeypatch.setattr(type(grid), "text", None)
    assert np.nansum(read_numbers(grid, [0, 1], None, missing=True)) == 2.5 * 99
