"""The integer model of nc_elm, its reference, and the ridge regression that trains it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model

from neurocores.elm import ElmBuild, ElmModel, recipes, reference
from neurocores.elm.model import POWERS, ROWS_AT_A_TIME
from neurocores.elm.ridge import Ridge
from neurocores.errors import InputError


def answer(model, rows):
    samples = np.zeros(len(rows), model.sample_layout)
    samples["features"] = rows
    return model.answer(samples)


def regression(rows):
    """Return activations with a dead neuron and two equal ones, and two targets."""
    rng = np.random.default_rng(rows)
    h = np.maximum(rng.normal(size=(rows, 12)), 0)
    h[:, 0], h[:, 1] = 0, h[:, 2]
    y = h @ rng.normal(size=(12, 2)) + rng.normal(5, 1, (rows, 2))
    return h, y, Ridge(lambda: zip(np.array_split(h, 3), np.array_split(y, 3), strict=True))


@pytest.mark.parametrize("rows", [7, 50])
@pytest.mark.parametrize("penalty", [0, 0.3])
def test_the_reference_and_the_trainer_fit_as_scikit_learn_does(rows, penalty):
    h, y, problem = regression(rows)
    expected = (linear_model.Ridge(penalty) if penalty else linear_model.LinearRegression()).fit(
        h, y
    )
    weights, intercepts = reference.readout(h, y, penalty)
    assert weights == pytest.approx(expected.coef_.T, abs=1e-8)
    assert intercepts == pytest.approx(expected.intercept_)
    assert problem.weights(penalty) == pytest.approx(weights, abs=1e-8)


@pytest.mark.parametrize("rows", [7, 50])
def test_leave_one_out_equals_refitting_without_each_row(rows):
    h, y, problem = regression(rows)

    def error(row, penalty):
        weights, intercepts = reference.readout(np.delete(h, row, 0), np.delete(y, row, 0), penalty)
        return ((h[row] @ weights + intercepts - y[row]) ** 2).sum()

    penalties = np.array([1e-3, 1, 100])
    expected = [sum(error(row, each) for row in range(rows)) for each in penalties]
    assert problem.leave_one_out(penalties) == pytest.approx(expected)


@given(st.integers(0, 2**32 - 1), st.booleans(), st.integers(0, 15))
def test_the_integer_model_is_the_reference_but_for_the_rounding_of_relu(seed, relu, shift):
    """Inputs are small enough for nothing to saturate."""
    rng = np.random.default_rng(seed)
    model = ElmModel(
        rng.choice([*POWERS, *-POWERS], (9, 3)),
        rng.integers(-200, 200, 9),
        rng.integers(-(2**15), 2**15, (9, 2)),
        rng.integers(-(2**20), 2**20, 2),
        relu,
        shift,
    )
    x = rng.integers(-10, 11, (20, 3))
    h = reference.hidden(x, model.input_weights, model.biases, relu=relu) / 2 ** (shift * relu)
    bound = abs(model.output_weights).sum(axis=0) / 2 if relu and shift else 0
    error = answer(model, x)["outputs"] - (h @ model.output_weights + model.intercepts)
    assert (abs(error) <= bound).all()


def test_the_largest_sums_are_exact_and_outputs_saturate():
    ones = np.ones((2048, 1024), dtype=np.int64)
    weights = np.tile([2**15 - 1, -(2**15)], (2048, 1))
    model = ElmModel(-128 * ones, ones[:, 0], weights, [1, -1], input_w=16, hidden_w=16)
    x = -(2**15) * ones[:1]
    assert set(model.sums(x).ravel().tolist()) == {2**32 + 1}
    largest = 2048 * (2**16 - 1)
    totals = model.totals(model.activations(model.sums(x)))
    assert totals.tolist() == [[largest * (2**15 - 1) + 1, -largest * 2**15 - 1]]
    assert answer(model, x)["outputs"].tolist() == [[2**31 - 1, -(2**31)]]


def test_every_block_of_a_long_table_is_answered():
    x = np.arange(2 * ROWS_AT_A_TIME + 1) % 1000
    results = answer(ElmModel([[2]], [0], [[0, 1]], [100, 0]), x[:, None])
    assert results["outputs"][:, 1].tolist() == (2 * x).tolist()
    assert results["label"].tolist() == (x > 50).tolist()


def test_the_cycle_formula_meets_the_targets():
    model = ElmModel(np.ones((300, 2)), np.zeros(300), np.zeros((300, 1)), [0])
    builds = [ElmBuild(inputs=2, neurons=300, lanes=lanes) for lanes in (1, 16)]
    assert [model.cycles(build) for build in builds] == [301, 20]


def test_an_init_file_has_one_tile_per_line():
    model = ElmModel([[1, 2, 4], [8, 16, 32], [-1, -2, -128]], [0] * 3, [[0]] * 3, [0])
    build = ElmBuild(inputs=3, neurons=3, lanes=2, taps=2)
    files = model.memories(build)[-1].init_files(model.image(build))
    assert list(files) == [("input_weights.hex", "4310\n0098\n0502\n000f\n")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"input_weights": [[3]]}, "an input weight is 3"),
        ({"input_weights": [[0]]}, "an input weight is 0"),
        ({"input_weights": [1]}, "have the shapes"),
        ({"intercepts": [0, 0]}, "have the shapes"),
        ({"biases": [2**19]}, "a bias is 524288"),
        ({"output_weights": [[2**15]]}, "an output weight is 32768"),
        ({"intercepts": [np.nan]}, "an intercept is nan"),
        ({"shift": 16}, "shift is 16"),
        ({"hidden_w": 17}, "HIDDEN_W is 17"),
    ],
)
def test_a_bad_model_is_refused_by_name(change, message):
    with pytest.raises(InputError, match=message):
        replace(ElmModel([[1]], [0], [[0]], [0]), **change)


def test_the_papers_recipe_has_its_weights_and_thresholds():
    weights, biases = recipes.paper(2, 300, np.random.RandomState(0))
    assert set(weights.ravel().tolist()) == {2, 4, 8, 16, 32, 64, 128}
    assert (-biases[[0, 59, 60, 299]]).tolist() == [1000, 5000, 10000, 32768]


def test_each_data_aware_hyperplane_passes_through_a_row():
    random = np.random.RandomState(0)
    codes = random.randint(-2047, 2048, (30, 5))
    weights, biases = recipes.data_aware(codes, 12, 100, random)
    assert (codes @ weights.T + biases == 0).any(axis=0).all()
    assert weights.min() < 0 < weights.max()
