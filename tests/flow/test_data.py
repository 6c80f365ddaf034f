"""Reading users' tables: every form gives the right values, or a message with the cause."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurocores import ART1, ELMClassifier, ELMRegressor
from neurocores.errors import InputError
from neurocores_flow.data import formats, rows_for, text, training_rows

FEATURES = [[1.5, -2], [1234.25, 0.5], [3, 4], [5.75, 6]]
LABELS = ["été", "hiver", "été", "hiver"]
BODY = "1.5,-2,été\n1234.25,0.5,hiver\n3,4,été\n5.75,6,hiver\n"
PLAIN = "a,b,kind\n" + BODY
GERMAN = PLAIN.replace(",", ";").replace(".", ",")


@pytest.fixture
def table(tmp_path):
    def write(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def each_line(content, form):
    return "".join(form.format(line, at=at) + "\n" for at, line in enumerate(content.splitlines()))


def column(values):
    return "x,y\n" + "".join(f"{at / 2},{value}\n" for at, value in enumerate(values))


FORMS = {
    "plain": PLAIN,
    "decimal commas": GERMAN,
    "semicolons with points": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "tabs with decimal commas": GERMAN.replace(";", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "spaces": PLAIN.replace(",", "   "),
    "padding": PLAIN.replace(",", " , "),
    "byte-order mark": "\ufeff" + PLAIN,
    "Windows-1252": GERMAN.encode("cp1252"),
    "UTF-16": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "no last line break": PLAIN.rstrip(),
    "empty rows": "\n,,\n" + PLAIN.replace("été\n", "été\n\n , ,\n") + ",,\n",
    "title": "Readings of May\n\n" + PLAIN,
    "padded title": "Readings,,\n,,\n" + PLAIN,
    "title with a separator": "Readings, 2024\n" + PLAIN,
    "title of a year": "2024\n" + PLAIN,
    "title with other separators": "Readings, May, and June\n" + GERMAN,
    "comment": "# made by a, b, and c\n" + PLAIN,
    "header as a comment": "# " + PLAIN,
    "declared separator": "sep=;\n" + GERMAN,
    "trailing separator": each_line(PLAIN, "{},"),
    "trailing separator below the header": "a,b,kind\n" + each_line(BODY, "{},"),
    "empty first column": each_line(PLAIN, ",{}"),
    "index": ",a,b,kind\n" + each_line(BODY, "{at},{}"),
    "index saved twice": ",Unnamed: 0,a,b,kind\n" + each_line(BODY, "{at},{at},{}"),
    "all quoted": each_line(PLAIN.replace(",", '","'), '"{}"'),
    "quoted decimal commas": each_line(GERMAN.replace(";", '","'), '"{}"'),
    "thousands with a comma": PLAIN.replace("1234.25", '"1,234.25"'),
    "thousands with a point": GERMAN.replace("1234", "1.234"),
    "thousands with a space": GERMAN.replace("1234", "1\u202f234"),
    "exponent and signs": PLAIN.replace("1.5", "+15E-1").replace("-2", "\u22122"),
    "accent typed apart": PLAIN.replace("4,été", "4,e\u0301te\u0301"),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_rows(table, content):
    rows = training_rows(table(content), None)
    assert (rows.features.tolist(), rows.target.tolist()) == (FEATURES, LABELS)
    assert (rows.names, rows.target_name) == (("a", "b"), "kind")


@settings(max_examples=40)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=5),
    st.text(",;\t|\"' ab", min_size=1, max_size=6).map(lambda inner: f"p{inner}q"),
    st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]),
)
def test_what_a_csv_writer_wrote_is_read_exactly(tmp_path_factory, values, label, marks):
    (separator, mark), content = marks, io.StringIO()
    body = [[str(each).replace(".", mark), f"0{mark}5", label] for each in values]
    csv.writer(content, delimiter=separator).writerows([["a", "b", "kind"], *body])
    path = tmp_path_factory.mktemp("written") / "table.csv"
    path.write_text(content.getvalue())
    rows = training_rows(path, None)
    assert (rows.features[:, 0].tolist(), set(rows.target)) == (values, {label})


def test_lines_count_titles_empty_rows_and_quoted_line_breaks(table):
    rows = training_rows(table('Title\n\n"a\n(mm)",y\n1,p\n\n2,q\n'), None)
    assert (rows.lines.tolist(), rows.names) == ([5, 7], ("a (mm)",))
    assert rows.notes == (
        "the table starts at line 3, below 'Title'",
        "skipped 1 empty row, from line 6",
    )


REFUSALS = {
    "text": (PLAIN.replace("3,4", "3,4 kg"), "line 4, column 'b': '4 kg' is not a number"),
    "brackets": (
        "a,y\n1.5,p\n(2.5),q\n(3.5),p\n",
        r"line 3, column 'a': '\(2.5\)' is not a number",
    ),
    "late minus": ("a,y\n1.5,p\n2.5-,q\n3.5-,p\n", "line 3, column 'a': '2.5-' is not a number"),
    "underscore": (PLAIN.replace("3,4", "3,4_0"), "line 4, column 'b': '4_0' is not a number"),
    "two numbers": (PLAIN.replace("3,4", "3,4 5"), "line 4, column 'b': '4 5' is not a number"),
    "infinity": (PLAIN.replace("3,4", "-inf,4"), "line 4, column 'a': '-inf' is not a finite"),
    "overflow": (PLAIN.replace("3,4", "1e999,4"), "line 4, column 'a': '1e999' is too large"),
    "text in a quantity": (column([0.5, 1.5, "x", 2.5]), "line 4, column 'y': 'x' is not a number"),
    "no header": (BODY.replace("3,4", "3,x"), "line 3, column 2: 'x' is not a number"),
    "text in a first row": (BODY.replace("1.5", "x"), "line 1, column 1: 'x' is not a number"),
    "short row": (PLAIN.replace("3,4", "3"), "line 4: 2 cells, starting '3', but line 1 has 3"),
    "long row": (PLAIN.replace("3,4", "3,4,5"), "line 4: 4 cells, .* but line 1 has 3"),
    "short first row": (BODY.replace("1.5,", ""), "line 2: 3 cells, .* but line 1 has 2"),
    "bare decimal commas": ("a,b,y\n1,5,2,5,p\n3,5,4,5,q\n", "line 2: 5 cells.*needs quotes"),
    "narrow header": ("a,b\n1,2,p\n3,4,q\n", "line 2: 3 cells, .* but line 1 has 2"),
    "both marks": (GERMAN.replace("5,75", "5.75"), r"line 5.*'5.75'.*'1,5' \(line 2.*comma"),
    "doubtful comma": ("a;y\n1,234;p\n5;q\n", "line 2.*'1,234' may be 1.234 or 1234.*--decimal"),
    "doubtful point": ("a;y\n1.234;p\n5;q\n", "line 2.*'1.234' may be 1.234 or 1234.*--decimal"),
    "doubtful quoted": ('a,y\n"1,234",p\n5,q\n', "'1,234' may be 1.234 or 1234"),
    "one number or two": ("x\n1,5\n2,25\n3,5\n", "line 2: '1,5' may be one number or two"),
    "single column": ("x\n1\n2\n", "a single column"),
    "same name": ("a,a,y\n1,2,p\n", "2 columns named 'a'"),
    "no name": ("a,,y\n1,2,p\n", "column 2 has no name"),
    "open quote": (PLAIN.replace("4,été", '4,"été'), "line 4: a quote is left open"),
    "quote over rows": ('a,y\n1,"p\n2,q"\n3,p\n', "line 2, column 'y': .* quote left open"),
    "lone label": ("true,false,cat\nfalse,true,\ntrue,true,\n", "line 1: .* may be names or data"),
    "header alone": ("a,b,kind\n", "no rows below its header"),
    "nothing": ("", "is empty"),
    "blanks": ("\n \n", "is empty"),
    "zero bytes": (b"a,y\n1,p\0\n", "not UTF-8"),
}


@pytest.mark.parametrize(("content", "message"), REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_names_the_place_and_the_cause(table, content, message):
    with pytest.raises(InputError, match=rf"table\.csv.*{message}") as refusal:
        training_rows(table(content), None)
    assert "\n" not in str(refusal.value)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match=f"cannot read {path}"):
            training_rows(path, None)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (formats, "MAX_BYTES", "larger than"),
        (text, "MAX_LINES", "more than 2 lines"),
        (formats, "MAX_ROWS", "more than 2 rows"),
        (formats, "MAX_COLUMNS", "has 3 columns"),
        (formats, "MAX_CELLS", "2 cells"),
    ],
)
def test_limits(table, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(InputError, match=message):
        training_rows(table(PLAIN), None)


def test_the_decimal_mark_comes_from_any_cell_or_from_the_option(table):
    def first(content, **options):
        return training_rows(table(content), None, **options).features[0, 0]

    assert first("a;b;y\n1,234;0,5;p\n") == first("a;y\n1,234;p\n", decimal=",") == 1.234
    assert first("a;b;y\n1,234;0.5;p\n") == first("a;y\n1,234;p\n", decimal=".") == 1234
    assert first("a;b;y\n1.234;0,5;p\n") == 1234
    assert first("a,y\n1.234,p\n") == 1.234


def test_decimal_commas_among_columns_of_text_are_no_separators(table):
    rows = rows_for(fitted(), table("a;b_c;p;q;r;s;t\n1,5;2;p;q;r;s;t\n"))
    assert rows.features.tolist() == [[1.5, 2]]


def test_true_and_false_are_features(table):
    rows = training_rows(table("on,y\nTrue,p\nFALSE,q\n"), None)
    assert rows.features.tolist() == [[1], [0]]


@pytest.mark.parametrize("first", ["true,false,cat", "TRUE,False,rare"])
def test_a_first_row_of_true_and_false_is_data(table, first):
    path = table(f"{first}\nfalse,true,dog\ntrue,true,cat\n")
    for rows in (training_rows(path, None), rows_for(fitted(names=None), path)):
        assert rows.features.tolist() == [[1, 0], [0, 1], [1, 1]]
    assert rows_for(fitted(names=None), table(first)).features.tolist() == [[1, 0]]


def test_a_column_may_be_named_true(table):
    assert training_rows(table("true,kind\n1.5,p\n2,q\n"), None).names == ("true",)


@pytest.mark.parametrize(
    "content", [BODY, BODY.replace("-2,été", "-2,rare"), "0,1,2\n1,1,0\n2,0,1\n0,0,1\n"]
)
def test_no_header_loses_no_row(table, content):
    rows = training_rows(table(content), None)
    assert (rows.lines.tolist(), rows.names) == ([1, 2, 3, 4], None)
    assert "line 1 is read as data, not as a header" in rows.notes


SPECTRA = "".join(f"0.{at}1,0.5,0.{at}3,{at % 2}\n" for at in range(12))


@pytest.mark.parametrize("header", ["0,1,2,3", "400,410,420,label", "0,1,2,kind"])
def test_a_header_of_numbers(table, header):
    rows = training_rows(table(f"{header}\n{SPECTRA}"), None)
    assert [*rows.names, rows.target_name] == header.split(",")
    assert "line 1 is read as a header, not as data" in rows.notes


@pytest.mark.parametrize("top", ["400,410,420,430", "400,410,420,kind", "1,2,3,4"])
def test_a_doubtful_header_takes_the_option(table, top):
    path = table(f"{top}\n{SPECTRA}")
    with pytest.raises(InputError, match=r"line 1: .* may be names or data; give --header"):
        training_rows(path, None)
    assert [len(training_rows(path, None, header=each).lines) for each in (True, False)] == [12, 13]


def test_the_target_by_name_by_number_or_none(table):
    path = table("Kind,a,b\np,1,2\nq,3,4\n")
    for target in ("Kind", "kind", "1"):
        rows = training_rows(path, target)
        assert (rows.target.tolist(), rows.names, rows.target_at) == (["p", "q"], ("a", "b"), 0)
    with pytest.raises(InputError, match="no column 'c'; give --target 'Kind', 'a', 'b'"):
        training_rows(path, "c")
    rows = training_rows(table("a,b\n1,2\n"), "none")
    assert (rows.features.tolist(), rows.target) == ([[1, 2]], None)


def test_a_likelier_target_than_the_last_column_is_pointed_out(table):
    (note,) = training_rows(table("label,a\n0,2.5\n1,4.5\n"), None).notes
    assert "the last column, 'a', and 'label' is a feature" in note


@pytest.mark.parametrize(
    ("values", "are_classes"),
    [
        (range(10), True),
        ([-1, 1, 1, -1], True),
        ([10, 20, 50] * 2, True),
        ([*range(26)] * 5, True),
        (["0.0", "1.0", "2.0"] * 2, True),
        (["01", "07", "12"], True),
        ([100, 230, 310, 90], False),
        (range(40), False),
        ([0] * 500 + [*range(30)] * 2, False),
        ([0.5, 1.5, 2.5] * 5, False),
    ],
)
def test_numbers_are_a_quantity_unless_plainly_classes(table, values, are_classes):
    path = table(column(values))
    kinds = [
        training_rows(path, None, task=task).target.dtype.kind
        for task in (None, "classify", "regress")
    ]
    assert [kind != "f" for kind in kinds] == [are_classes, True, False]


def test_labels_stay_as_written(table):
    def labels(*values):
        return training_rows(table(column(values)), None, task="classify")

    assert labels(2, -1, "2.0").target.tolist() == [2, -1, 2]
    assert labels("1.0", "+2", "007", "1").target.tolist() == ["1.0", "+2", "007", "1.0"]
    assert labels("1.1", "1.10").target.tolist() == ["1.1", "1.10"]
    rows = labels("NA", "EU", "eu", "None")
    assert rows.target.tolist() == ["NA", "EU", "eu", "None"]
    assert "'EU', 'eu' differ only in letter case" in rows.notes[0]
    assert "'NA' is read as a label" in rows.notes[1]


def fitted(kind=ELMClassifier, names=("a", "b_c"), target=LABELS):
    features = pd.DataFrame(FEATURES, columns=list(names)) if names else FEATURES
    estimator = (kind() if kind is ART1 else kind(neurons=4)).fit(features, target)
    if names and kind is not ART1:
        estimator.target_name_ = "kind"
    return estimator


def test_columns_match_by_name_in_any_order_and_case(table):
    rows = rows_for(fitted(), table("KIND,remark,B C,A\nnew,x,2,1\nété,,4,3\n"))
    assert (rows.features.tolist(), rows.target.tolist()) == ([[1, 2], [3, 4]], ["new", "été"])
    assert rows.notes == ("the model does not use the column 'remark'",)


def test_names_that_differ_only_in_case_match_exactly(table):
    model = fitted(names=("x", "X"))
    assert rows_for(model, table("X,x\n2,1\n")).features.tolist() == [[1, 2]]
    with pytest.raises(InputError, match="lacks the model's column 'X'"):
        rows_for(model, table("x,z\n2,1\n"))


def test_names_that_are_numbers_match_too(table):
    assert rows_for(fitted(names=("7", "9")), table("9,7\n2,1\n")).features.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,d,kind\n1,2,p\n", "lacks the model's column 'b_c'; its other columns are 'd'"),
        ("a,b_c,a\n1,2,3\n", "2 columns named 'a'"),
        ("1,2,7,5\n", "has 4 columns, matched by position, but the model takes 2, or 3"),
    ],
)
def test_columns_that_do_not_match_are_refused(table, content, message):
    with pytest.raises(InputError, match=message):
        rows_for(fitted(), table(content))


@pytest.mark.parametrize(
    ("names", "header"), [(None, ""), (None, "p,q{}\n"), (("a", "b"), "")], ids=str
)
def test_without_names_columns_match_by_position(table, names, header):
    model = fitted(names=names)
    bare = rows_for(model, table(header.format("") + "1,2\n"))
    full = rows_for(model, table(header.format(",r") + "1,2,été\n"))
    assert bare.features.tolist() == full.features.tolist() == [[1, 2]]
    assert (bare.target, full.target.tolist()) == (None, ["été"])


@pytest.mark.parametrize("named", [True, False])
def test_the_name_of_a_series_finds_the_target_anywhere(table, named):
    features = pd.DataFrame(FEATURES, columns=["a", "b"]) if named else FEATURES
    model = ELMRegressor(neurons=4).fit(features, pd.Series([1, 2, 3, 4], name="price"))
    rows = rows_for(model, table("Price,a,b\n7,1,2\n"))
    assert (rows.features.tolist(), rows.target.tolist()) == ([[1, 2]], [7])
    with pytest.raises(InputError, match=r"lacks the model's column 'b'|counting the target"):
        rows_for(model, table("price,a\n7,1\n"))


@pytest.mark.parametrize(
    ("kind", "name", "content", "target"),
    [
        (ELMClassifier, None, "kind,a,b,id\n1,1,2,7\n0.0,3,4,8\n", [1, 0]),
        (ELMClassifier, None, "a,b,label\n1,2,5\n", [5]),
        (ELMClassifier, None, "a,b,remark\n1,2,fine\n", None),
        (ELMClassifier, None, "a,b,p,q\n1,2,0,1\n", None),
        (ELMClassifier, "a", "a,b,kind\n1.5,2,0\n", [0]),
        (ELMRegressor, None, "id,a,b,price\n7,1,2,0.5\n", [0.5]),
        (ELMRegressor, None, "id,a,b\n7,1,2\n", None),
    ],
)
def test_a_model_with_no_target_name_takes_the_one_column_that_fits(
    table, kind, name, content, target
):
    features = pd.DataFrame(FEATURES, columns=["a", "b"])
    rows = rows_for(kind(neurons=4).fit(features, pd.Series([0, 1] * 2, name=name)), table(content))
    assert (None if rows.target is None else rows.target.tolist()) == target
    assert any("is taken for it" in note for note in rows.notes) == (target is not None)


def test_a_target_that_is_absent_empty_or_unwanted_is_none(table):
    assert rows_for(fitted(), table("a,b_c\n1,2\n")).target is None
    assert rows_for(fitted(), table("a,b_c,kind\n1,2,\n3,4,\n")).target is None
    assert rows_for(fitted(ART1), table("a,b_c,kind\n1,2,p\n")).target is None
    partial = table("a,b_c,kind\n1,2,p\n3,4,\n")
    assert rows_for(fitted(), partial, with_target=False).target is None
    rows = rows_for(fitted(), partial)
    assert (rows.target.tolist(), rows.lines.tolist()) == (["p"], [2])
    assert rows.notes == ("left out 1 row with no target, from line 3",)


@pytest.mark.parametrize(
    ("classes", "written", "expected"),
    [
        (np.array([0, 1], np.uint8), ["1.0", "300"], [1, 300]),
        ([0.0, 1.0], ["1", "5"], [1.0, 5.0]),
        ([False, True], ["TRUE", "0"], [True, False]),
        (["0.0", "1.0"], ["1", "longer"], ["1.0", "longer"]),
    ],
)
def test_labels_take_the_type_of_the_classes(table, classes, written, expected):
    model = fitted(target=np.tile(classes, 2))
    labels = rows_for(model, table("a,b_c,kind\n1,2,{}\n1,2,{}\n".format(*written))).target.tolist()
    assert (labels, list(map(type, labels))) == (expected, list(map(type, expected)))


def test_a_label_that_cannot_be_a_class_is_refused(table):
    with pytest.raises(InputError, match="line 2, column 'kind': 'p' is not like the model's"):
        rows_for(fitted(target=[0, 1, 0, 1]), table("a,b_c,kind\n1,2,p\n"))


def test_a_regressor_gets_floats(table):
    rows = rows_for(fitted(ELMRegressor, target=[1, 2, 3, 4]), table("kind;a;b_c\n0,5;1;2\n"))
    assert (rows.features.tolist(), rows.target.tolist()) == ([[1, 2]], [0.5])
