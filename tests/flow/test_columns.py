"""Which columns of a table become features, and how: from a file and from a DataFrame."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import neurocores
from neurocores import ELMClassifier, LVQClassifier, load, save
from neurocores.errors import InputError
from neurocores_flow.data import rows_for, training_rows
from neurocores_flow.training import fitting

ROWS = 120
COUNT = np.arange(ROWS)


def random(seed=0):
    return np.random.default_rng(seed)


def days(form, step="D"):
    return pd.date_range("2024-01-01", periods=ROWS, freq=step).strftime(form)


@pytest.fixture
def written(tmp_path):
    def written(frame, **options):
        pd.DataFrame(frame).to_csv(path := tmp_path / "t.csv", index=False, **options)
        return path

    return written


def beside_noise(columns):
    noise = {"noise": random(1).normal(size=ROWS).round(4), "y": random(2).choice([*"pq"], ROWS)}
    return pd.DataFrame(columns | noise)


def birds():
    """A name, a category, a year, an ID and gaps everywhere, the target included."""
    kind = random().integers(3, size=ROWS)
    frame = pd.DataFrame(
        {
            "id": 100 + 2 * COUNT,
            "name": [f"bird {at}" for at in COUNT],
            "mass": (kind + random(1).normal(0, 0.3, ROWS)).round(3),
            "island": np.array(["Dream", "Biscoe", "é, ß"])[(kind + (COUNT % 7 == 0)) % 3],
            "ringed": [f"{2007 + at // 40}-01-01" for at in COUNT],
            "kind": np.array([*"abc"])[kind],
        }
    )
    frame.loc[[3, 4], "mass"] = frame.loc[[5], "island"] = frame.loc[[6, 7], "kind"] = None
    return frame


LEFT_OUT = [
    ("n", COUNT, "a row counter"),
    ("n", random().permutation(ROWS) + 1, "a row counter"),
    ("PassengerId", random().choice(10**6, ROWS), "an ID"),
    ("Sample code number", random().choice(10**6, ROWS), "an ID"),
    ("tag", 1000 + random().integers(1, 4, ROWS).cumsum(), "an ID"),
    ("user_id", [f"u{at % 9}" for at in COUNT], "an ID"),
    ("timestamp", random().permutation(ROWS) * 1.5, "a clock"),
    ("Time (s)", (COUNT % 60) / 50, "a clock"),
    ("logged", 1.7e9 + random().exponential(60, ROWS).cumsum().round(), "a clock"),
    ("board", random().integers(15, 19, ROWS).cumsum(), "a clock"),
    ("logged", 1.7e9 - random().exponential(60, ROWS).cumsum().round(), "a clock"),
    ("tag", 1000 - random().integers(1, 4, ROWS).cumsum(), "an ID"),
    *(
        ("month", days(form, "MS"), "a clock")
        for form in ("%Y/%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%y")
    ),
    ("date", days("%Y%m%d"), "a clock"),
    ("year", 1900 + COUNT, "a clock"),
    *(
        ("when", days(form, step), "a clock")
        for step, forms in {
            "D": [
                "%d.%m.%Y",
                "%m/%d/%Y",
                "%d/%m/%Y",
                "%Y/%m/%d",
                "%b %d, %Y",
                "%d-%b-%y",
                "%d%b%Y",
            ],
            "min": [
                "%m/%d/%y %H:%M",
                "%Y%m%dT%H%M%S",
                "%H:%M",
                "%H:%M:%S",
                "%Y-%m-%dT%H:%M:%S+02:00",
                "%d.%m.%Y %H:%M",
            ],
        }.items()
        for form in forms
    ),
    ("who", [f"Smith, {at}th" for at in COUNT], "names or free text"),
    ("host", [f"10.0.{at % 7}.{at}" for at in COUNT], "names or free text"),
    ("rare", np.where(COUNT < 9, random().random(ROWS), np.nan), "mostly missing"),
]


@pytest.mark.parametrize(("name", "values", "reason"), LEFT_OUT)
def test_a_column_is_left_out_with_a_note_unless_it_is_kept(written, name, values, reason):
    path = written(beside_noise({name: values}))
    rows = training_rows(path, None)
    assert rows.names == ("noise",)
    assert rows.notes[0].startswith(f"left out, as {reason}: {name!r}")
    assert (rows.clock is not None) == (reason == "a clock")
    if name == "when":
        assert len(set(np.diff(rows.clock))) == 1
    assert training_rows(path, None, keep=[name]).names[0].startswith(name)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", 2007 + COUNT // 40),
        ("year", np.sort(random().integers(1950, 2020, ROWS))),
        ("x", np.sort(random().normal(size=ROWS))),
        ("x", np.sort(random().choice(5000, ROWS, replace=False))),
        ("x", -np.sort(random().choice(5000, ROWS, replace=False))),
        ("x", np.linspace(0, 1, ROWS)),
        ("temperature", COUNT),
        ("reaction_time", np.sort(random().random(ROWS))),
        ("time", random().exponential(size=ROWS)),
        ("uv index", random().integers(11, size=ROWS)),
        ("ID", random().random(ROWS)),  # an inner diameter
        ("date", COUNT // 20),  # a month
    ],
)
def test_a_measurement_stays_though_it_is_sorted_unique_or_whole(written, name, values):
    rows = training_rows(written(beside_noise({name: values})), None)
    assert (rows.names, rows.notes, rows.clock) == ((name, "noise"), (), None)


def test_a_count_stays_if_it_is_the_only_column_but_an_id_does_not(written):
    assert training_rows(written({"x": COUNT, "y": np.sin(COUNT)}), None).names == ("x",)
    with pytest.raises(InputError, match=r"no column left.*as an ID: 'id'; --keep"):
        training_rows(written({"id": COUNT, "y": np.sin(COUNT)}), None)


@pytest.mark.parametrize("gap", ["", "NA", "?"])
def test_text_dates_and_gaps_become_these_features(written, gap):
    frame = birds()
    rows = training_rows(written(frame, na_rep=gap), None)
    frame = frame.dropna(subset="kind")
    islands = [frame.island == each for each in ("Biscoe", "Dream", "é, ß")]
    expected = np.c_[frame.mass.fillna(frame.mass.median()), *islands, 2007 + frame.index // 40]
    assert rows.names == ("mass", "island=Biscoe", "island=Dream", "island=é, ß", "ringed")
    assert (rows.features.tolist(), rows.target.tolist()) == (expected.tolist(), list(frame.kind))
    for words in ("2 rows with no target, from line 8", "2 in 'mass'", "1 in 'island'", "year"):
        assert words in "\n".join(rows.notes)


AMOUNTS = random().integers(-900, 900_000, ROWS) / 4


@pytest.mark.parametrize(
    ("form", "divisor"),
    [("{}%", 100), ("{} %", 100), ("${:,.2f}", 1), ("{} €", 1), ("{} kg", 1), ("{}km/h", 1)],
)
def test_numbers_with_a_unit_are_numbers_in_a_file_and_in_a_frame(written, tmp_path, form, divisor):
    cells, expected = [form.format(each) for each in AMOUNTS], AMOUNTS / divisor
    frame = beside_noise({"x": ["0", "NA", *cells[2:]]})
    expected[:2] = 0, np.median([0, *expected[2:]])
    rows = training_rows(path := written(frame), None)
    assert (rows.names, rows.features[:, 0].tolist()) == (("x", "noise"), expected.tolist())
    assert "numbers in" in rows.notes[0]
    save(ELMClassifier().fit(frame[["x", "noise"]], frame.y), tmp_path / "m.npz")
    model = load(tmp_path / "m.npz")
    assert model.encoding_ == rows.encoding
    assert model.samples(frame).tobytes() == model.samples(rows.features).tobytes()
    assert rows_for(model, path).features.tolist() == rows.features.tolist()
    bare = written(frame.assign(x=expected))
    assert rows_for(model, bare).features.tolist() == rows.features.tolist()
    with pytest.raises(InputError, match="line 2, column 'x': '4 lb' is not a number in"):
        rows_for(model, written(frame.assign(x="4 lb")))
    with pytest.raises(InputError, match="'4 lb' is not a number in"):
        model.predict(frame.assign(x="4 lb"))
    target = training_rows(written({"x": frame.noise, "y": cells}), None).target
    assert target.tolist() == (AMOUNTS / divisor).tolist()


def test_a_price_in_brackets_is_negative(written):
    rows = training_rows(written({"x": ["($1,200)", "$3.50", "-$2"], "y": [*"pqp"]}), None)
    assert rows.features[:, 0].tolist() == [-1200, 3.5, -2]


def test_units_go_with_decimal_commas_and_levels_keep_their_letters(written):
    cells = [f"{each} €".replace(".", ",") for each in AMOUNTS]
    table = {"x": cells, "drive": ["2WD", "4WD"] * 60, "y": ["5%", "10%"] * 60}
    rows = training_rows(written(table, sep=";"), None)
    assert rows.names == ("x", "drive=2WD", "drive=4WD")
    assert (rows.features[:, 0].tolist(), set(rows.target)) == (AMOUNTS.tolist(), {"5%", "10%"})
    with pytest.raises(InputError, match="line 2, column 'x': 'ask' is not a number in €"):
        training_rows(written(table | {"x": ["ask", *cells[1:]]}, sep=";"), None)


def test_none_among_numbers_is_missing_as_in_a_frame(written):
    rows = training_rows(written({"x": ["None", *AMOUNTS[1:]], "y": COUNT % 2}), None)
    assert rows.features[0, 0] == np.median(AMOUNTS[1:])


def test_a_space_after_a_number_does_not_become_the_separator(written):
    streets = [f"{10_000 + 7 * at} Main St" for at in COUNT]
    rows = training_rows(written({"street": streets, "x": COUNT % 7, "y": COUNT % 2}), None)
    assert (rows.names, rows.features[:, 0].tolist()) == (("x",), list(COUNT % 7))


def test_levels_are_categories_and_only_the_commonest_of_many_have_features(written):
    towns = [f"t{at if at < 50 else at % 10}" for at in COUNT]
    rows = training_rows(written(beside_noise({"doors": ["2", "5more"] * 60, "in": towns})), None)
    assert (rows.names[:3], len(rows.names)) == (("doors=2", "doors=5more", "in=t0"), 2 + 32 + 1)
    assert "18 in 'in' ('t32'" in rows.notes[-1]


@pytest.mark.parametrize(
    ("labels", "keep", "classes"),
    [
        (["m", "f", "NA", "?", ""], [], {"m", "f"}),
        (["m", "f", "NA", "?", ""], ["y"], {"m", "f", "NA", "?"}),
        (["EU", "NA", "+", "-", "null"], [], {"EU", "NA", "+", "-", "null"}),
        (["0", "1", "NaN", "-", "null"], [], {0, 1}),
    ],
)
def test_which_labels_are_missing(written, labels, keep, classes):
    rows = training_rows(written({"x": np.arange(5) / 2, "y": labels}), None, keep=keep)
    assert set(rows.target) == classes


def test_drop_takes_names_and_numbers_and_forgives_faulty_cells(written):
    path = written(birds().assign(mass=["4 kg", *COUNT[1:] / 2]))
    with pytest.raises(InputError, match="line 2, column 'mass': '4 kg' is not a number"):
        training_rows(path, None)
    assert training_rows(path, None, drop=["Mass,4"]).names == ("ringed",)
    for options, message in [
        ({"drop": ["beak"]}, "no column 'beak'; give --drop 'id'"),
        ({"drop": ["kind"]}, "--drop names the target"),
        ({"drop": ["id"], "keep": ["1"]}, "both --drop and --keep"),
    ]:
        with pytest.raises(InputError, match=message):
            training_rows(path, None, **options)


def test_like_keeps_the_old_choices_and_categories(written):
    old = training_rows(written(birds()), None, keep=["id"], drop=["ringed"])
    old.name_columns(model := ELMClassifier().fit(old.features, old.target))
    new = training_rows(written(birds().replace("Dream", "Ross")), None, like=model)
    assert new.names == old.names
    assert "in 'island' ('Ross')" in new.notes[-1]


@pytest.mark.parametrize("name", neurocores.ESTIMATORS)
@pytest.mark.filterwarnings("ignore:fit left out")
def test_fit_on_a_frame_gives_the_file_that_train_gives(written, tmp_path, name):
    template = neurocores.estimator_class(name)()
    template.set_params(**{"epochs": 1} if "epochs" in template.get_params() else {})
    target = "mass" if name.endswith("Regressor") else "none" if name == "ART1" else "kind"
    rows = training_rows(path := written(birds()), target)
    trained = template.fit(rows.features, rows.target)
    rows.name_columns(trained)
    save(trained, tmp_path / "m.npz")
    stored, frame = load(tmp_path / "m.npz"), pd.read_csv(path)
    again = type(stored)(**stored.get_params())
    again.fit(frame.drop(columns=target, errors="ignore"), frame.get(target))
    assert again.encoding_ == stored.encoding_
    assert again.model_.image(again.build()) == stored.model_.image(stored.build())
    every_row = stored.predict(rows_for(stored, path, with_target=False).features)
    assert again.predict(frame).tolist() == stored.predict(frame).tolist() == every_row.tolist()


def test_a_fitted_model_takes_raw_columns_in_any_form(written):
    frame = birds().dropna(subset="kind")
    X, y = frame.drop(columns="kind"), frame.kind
    with pytest.warns(UserWarning, match="left out 'id' as an ID, 'name' as names"):
        model = LVQClassifier(epochs=1).fit(X, y)
    expected = model.samples(X).tobytes()
    typed = X.convert_dtypes().astype({"island": "category", "ringed": "datetime64[ns]"})
    for form in (typed, X.to_numpy(), X[model.feature_names_in_], X.iloc[:, ::-1]):
        assert model.samples(form).tobytes() == expected
    for table, header in ((frame, False), (X[["ringed", "island", "mass"]], True)):
        path = written(table, header=header)
        assert model.samples(rows_for(model, path).features).tobytes() == expected
    unseen, absent = X.assign(island="Ross"), X.assign(island=None)
    assert model.samples(unseen).tobytes() == model.samples(absent).tobytes() != expected
    assert model.partial_fit(X, y).score(X, y) > 0.8
    for faulty, message in [
        (X.drop(columns="mass"), "lacks the model's columns"),
        (X.assign(mass="heavy"), "'heavy' is not a number"),
        (X.assign(ringed="soon"), "'soon' is no date"),
    ]:
        with pytest.raises(InputError, match=message):
            model.predict(faulty)
    assert ELMClassifier().fit(X, y, keep=["id", "name"]).n_features_in_ == 5
    assert not hasattr(model.fit(np.eye(2), [0, 1]), "encoding_")


def test_a_code_keeps_its_category_when_pandas_takes_it_for_a_number(written):
    X = pd.DataFrame({"k": ["01", "02", "A"] * 40, "x": COUNT % 7})
    model = ELMClassifier().fit(X, COUNT % 3)
    later = pd.DataFrame({"k": [2, None, 1, 3], "x": 0})
    expected = [[0, 1, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
    assert model.encoding_.encode_frame(later).tolist() == expected
    assert rows_for(model, written(later)).features.tolist() == expected


def test_a_frame_has_the_thousands_and_missing_labels_of_its_file(written):
    labels = ["?", np.nan, *"pq" * 59]
    frame = pd.DataFrame({"x": [f"{each:,.2f}" for each in AMOUNTS], "y": labels})
    rows = training_rows(written(frame), None)
    for y in (frame.y, labels):
        model = ELMClassifier().fit(frame[["x"]], y)
        assert (model.encoding_, model.classes_.tolist()) == (rows.encoding, ["p", "q"])
    assert ELMClassifier().fit(frame[["x"]], [None, 0, *[0, 1] * 59]).classes_.tolist() == [0, 1]


def test_a_wide_table_is_predicted_in_parts_in_its_order():
    X = random().random((2500, 1000))
    model = ELMClassifier().fit(X[:40], COUNT[:40] % 4)
    whole = model.decode(model.model_.answer(model.samples(X)))
    assert model.predict(X).tolist() == whole.tolist()


def test_the_rest_of_a_one_hot_target_is_left_out(written):
    one_hot = pd.get_dummies(random().choice([*"abc"], ROWS), prefix="is", dtype=int)
    rows = training_rows(written({"x": random().random(ROWS), "on": COUNT % 2, **one_hot}), None)
    assert rows.names == ("x", "on")
    assert "one-hot target: 'is_a', 'is_b'" in rows.notes[0]


def test_a_column_that_gives_the_target_away_is_named(written):
    a, b, c = random().random((3, ROWS)).round(4)
    level = (3 * a).astype(int)
    for leak, target, words in [
        (np.array([*"xyz"])[level], level, "one column alone: 'leak'"),
        (a, level, "one column alone: 'leak'"),
        (np.exp(9 * a), a, "one column alone: 'leak'"),
        (a, a + b, "weighted sum of 'leak', 'b'"),
    ]:
        rows = training_rows(written({"leak": leak, "b": b, "c": c, "y": target}), None)
        assert words in rows.notes[-1]
    assert not training_rows(written({"a": a, "b": b, "y": a + b + c}), None).notes


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("price", [*range(30, 37)] * 9, "f"),
        ("y", [*range(3000, 18_000, 1000)] * 9, "f"),
        ("y", [*range(24)] * 40 + [24] * 5, "i"),
        ("class", [*range(100, 4000, 100)] * 3, "i"),
    ],
)
def test_amounts_are_regressed_and_a_rare_class_leaves_classes(written, name, values, kind):
    path = written({"x": random().random(len(values)), name: values})
    assert training_rows(path, None).target.dtype.kind == kind


def folds(path):
    return fitting.holdout_of(training_rows(path, None), seed=0)


@pytest.mark.parametrize("clock", [{}, {"timestamp": COUNT}])
def test_repeated_rows_never_straddle_a_split(written, clock):
    picks = random().integers(40, size=ROWS)
    holdout = folds(written(clock | {"x": picks / 3, "y": picks % 2}))
    assert sorted(holdout.rows) == list(COUNT)
    for known, _, held in holdout.splits():
        assert not np.isin(held, known).any()


def test_a_table_with_a_clock_is_held_out_in_blocks_of_time(written):
    frame = beside_noise({"when": days("%d/%m/%Y")}).sample(frac=1, random_state=0)
    blocks = [sorted(frame.index[fold]) for fold in folds(written(frame)).folds]
    assert blocks == COUNT.reshape(5, -1).tolist()
    long = {"timestamp": range(500), "x": random().random(500), "y": random(1).random(500)}
    assert sorted(folds(written(long)).rows) == list(range(400, 500))


def test_every_block_is_held_out_if_the_last_lacks_a_class(written):
    y = np.where(np.arange(500) < 10, 2, np.arange(500) % 2)
    holdout = folds(written({"timestamp": range(500), "x": random().random(500), "y": y}))
    assert list(map(len, holdout.folds)) == [100] * 5


def test_a_few_dates_beside_times_of_day_order_the_rows(written):
    clock = {"date": days("0001-%m-%d", "30min"), "time": days("%H:%M", "30min")}
    assert sorted(folds(written(beside_noise(clock))).folds[0]) == list(range(24))


def test_a_first_row_of_categories_is_no_header(written):
    rows = training_rows(written(random().choice([*"abc"], (30, 4)), header=False), None)
    assert rows.features.shape == (30, 9)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("p,,red\nq,,blue\n", [[1, 0, 2, 0, 1], [0, 1, 2, 1, 0]]),
        (",,red\nq,3,blue\nq,1,red\n", [[0, 0, 2, 0, 1], [0, 1, 3, 1, 0], [0, 1, 1, 0, 1]]),
        ("p,,\nq,,blue\nq,,red\n", [[1, 0, 2, 0, 0], [0, 1, 2, 1, 0], [0, 1, 2, 0, 1]]),
        (",1,red\n", [[0, 0, 1, 0, 1]]),
        ("p,1,\nq,3,\n", [[1, 0, 1, 0, 0], [0, 1, 3, 0, 0]]),
        ("one,two,three\np,1,red\n", [[1, 0, 1, 0, 1]]),
    ],
)
def test_a_table_with_no_header_loses_no_row_or_column_to_its_gaps(written, content, expected):
    table = {
        "a": [*"pq"] * 6,
        "b": [1, 2, 3] * 4,
        "c": ["red", "red", "blue"] * 4,
        "y": [*"uv"] * 6,
    }
    rows = training_rows(path := written(table, header=False), None)
    rows.name_columns(model := ELMClassifier().fit(rows.features, rows.target))
    path.write_text(content)
    assert rows_for(model, path, with_target=False).features.tolist() == expected


def test_an_empty_first_feature_does_not_shift_the_target_into_the_features(written):
    table = np.c_[random().random((ROWS, 2)), COUNT % 2]
    rows = training_rows(path := written(table, header=False), None)
    rows.name_columns(model := ELMClassifier().fit(rows.features, rows.target))
    path.write_text(",0.25,1\n,0.75,0\n")
    read = rows_for(model, path)
    assert (read.features[:, 1].tolist(), read.target is None) == ([0.25, 0.75], False)
    path.write_text(",0.25,0.5\n,0.75,0.125\n")  # a margin, and no target
    assert rows_for(model, path).features.tolist() == [[0.25, 0.5], [0.75, 0.125]]
    path.write_text(",0,1\n0,0.25,0.5\n")  # an index and a header, from pandas
    assert rows_for(model, path, header=True).features.tolist() == [[0.25, 0.5]]


def test_a_wholly_empty_row_is_a_row_in_a_table_that_has_gaps(written):
    model = ELMClassifier().fit(pd.DataFrame({"a": [1, 2, 4.0], "b": [5, 6, 8.0]}), [0, 1, 0])
    path = written({})
    for content, expected in [
        ("a,b\n1,\n,\n\n4,5\n,\n", {2: [1, 6], 3: [2, 6], 5: [4, 5]}),
        ("a,b\n1,8\n,\n\n4,5\n,\n", {2: [1, 8], 5: [4, 5]}),
    ]:
        path.write_text(content)
        rows = rows_for(model, path, with_target=False)
        assert dict(zip(rows.lines, rows.features.tolist(), strict=True)) == expected
        assert f"skipped {3 - len(expected) + 1} empty row" in rows.notes[0]
    single = ELMClassifier().fit(pd.DataFrame({"a": [1, 2, 4.0]}), [0, 1, 0])
    rows = rows_for(single, written({"a": [None, 4, None, 1, None]}), with_target=False)
    assert rows.features[:, 0].tolist() == [2, 4, 2, 1, 2]


def test_classes_that_follow_each_other_are_each_divided_in_time(written):
    holdout = folds(written(beside_noise({"when": days("%F")}).assign(y=COUNT // 40)))
    assert sorted(holdout.folds[0]) == [*range(8), *range(40, 48), *range(80, 88)]


def test_a_fold_is_filled_in_from_its_training_rows_alone(written):
    x = np.where(COUNT % 3, random().random(ROWS), np.nan)
    holdout = folds(written(beside_noise({"x": x})))
    for fold, (known, _, held) in zip(holdout.folds, holdout.splits(), strict=True):
        fill = np.nanmedian(np.delete(x, fold))
        assert held[:, 0] == pytest.approx(np.where(np.isnan(x[fold]), fill, x[fold]))
        assert np.isclose(known[:, 0], fill).sum() >= np.isnan(np.delete(x, fold)).sum()


def test_a_tables_array_is_not_taken_for_its_features_of_the_same_width():
    random = np.random.default_rng(0)
    codes = random.choice(["10a", "20a"], 60)
    frame = pd.DataFrame({"id": np.arange(60), "x": random.normal(size=60), "code": codes})
    with pytest.warns(UserWarning, match="left out .id."):
        model = ELMClassifier().fit(frame, frame.x > 0)
    model.encoding_ = replace(
        model.encoding_,
        columns=(
            *model.encoding_.columns[:2],
            replace(model.encoding_.columns[2], categories=("10", "20")),
        ),
    )
    numbers = frame.assign(code=frame.code.str[:2].astype(int))
    assert len(model.encoding_.feature_names) == numbers.shape[1]
    assert model.predict(numbers.to_numpy()).tolist() == (frame.x > 0).tolist()
