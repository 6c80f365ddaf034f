import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.neighbors import KNeighborsClassifier

from neurocores import LVQClassifier
from neurocores.errors import InputError
from neurocores.lvq import LvqBuild, LvqModel, reference
from neurocores_tb.datasets import split


def samples(model, rows, label):
    frames = np.zeros(len(rows), model.sample_layout)
    frames["features"], frames["label"] = rows, label
    return frames


def test_the_search_is_one_nearest_neighbour_by_manhattan_distance():
    rng = np.random.default_rng(0)
    prototypes, rows = (rng.integers(-(2**15), 2**15, (count, 9)) for count in (30, 5000))
    model = LvqModel(prototypes, np.arange(30) % 7)
    neighbours = KNeighborsClassifier(1, metric="manhattan").fit(prototypes, model.labels)
    results = model.answer(samples(model, rows, 0))
    assert results["label"].tolist() == neighbours.predict(rows).tolist()
    assert results["distance"].tolist() == neighbours.kneighbors(rows)[0].ravel().tolist()


@given(
    arrays(np.int64, (5, 3), elements=st.integers(-128, 127)), st.integers(0, 2), st.integers(0, 8)
)
def test_an_lvq1_update_is_the_reference_rounded_and_saturated(codes, label, step):
    x, prototypes, labels = codes[0], codes[1:], np.array([0, 1, 0, 1])
    model = LvqModel(prototypes, labels, width=8, learning=True, margin=False, step=step)
    model.answer(samples(model, [x], label))
    exact = reference.lvq1(prototypes.astype(float), labels, x, label, 2.0**-step)
    assert abs(model.prototypes - exact.clip(-128, 127)).max() <= 0.5


@given(
    arrays(np.int64, (5, 3), elements=st.integers(-32, 31)), st.integers(0, 2), st.integers(0, 8)
)
def test_a_margin_update_is_the_reference_saturated(quarters, label, step):
    """The distances are multiples of 4, so that the margin's quarter is exact."""
    x, prototypes, labels = 4 * quarters[0], 4 * quarters[1:], np.array([0, 1, 0, 1])
    model = LvqModel(prototypes, labels, width=8, learning=True, step=step)
    model.answer(samples(model, [x], label))
    exact = reference.margin_rule(prototypes.astype(float), labels, x, label, 2.0**step)
    assert model.prototypes.tolist() == exact.clip(-128, 127).tolist()


def test_the_cycle_formula_meets_the_targets():
    model = LvqModel(np.zeros((32, 64)), np.zeros(32))
    builds = [LvqBuild(dimensions=64, prototypes=32, lanes=lanes) for lanes in (1, 16)]
    assert [model.cycles(build) for build in builds] == [2048, 128]


def test_partial_fit_in_two_parts_equals_one():
    data = split("wine")
    whole, parts = (LVQClassifier(epochs=0).fit(data.X_train, data.y_train) for _ in range(2))
    start = whole.model_.prototypes.copy()
    whole.partial_fit(data.X_test, data.y_test)
    parts.partial_fit(data.X_test[:9], data.y_test[:9]).partial_fit(
        data.X_test[9:], data.y_test[9:]
    )
    assert whole.model_.prototypes.tolist() == parts.model_.prototypes.tolist() != start.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"rule": "lvq3"}, "choose from margin, lvq1"), ({"width": 17}, "width is 17")],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(InputError, match=message):
        LVQClassifier(**options).fit([[0], [1]], [0, 1])
