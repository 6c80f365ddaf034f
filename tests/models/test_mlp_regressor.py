from copy import deepcopy

import numpy as np
import pytest
from sklearn.datasets import make_friedman1, make_regression

from neurocores import MLPRegressor
from neurocores.errors import InputError
from neurocores.frames import NO_LABEL
from neurocores.mlp import MlpModel

X = np.random.default_rng(0).uniform(-1, 1, (600, 2))
Y = np.c_[X[:, 0] * X[:, 1], X[:, 0] + X[:, 1] ** 2]


def test_an_update_is_a_step_down_the_squared_error():
    """With an input of 2, a target of 3 and an output of 1, the error is 2."""
    model = MlpModel(([[0, 2048]],), ("linear",), learning=True, rate=3, targets=True)
    result = model.answer(np.array([(0, [3 * 128], [2 * 128])], model.training_layout))
    assert result["outputs"].tolist() == [[128]]
    assert (model.layers[0] / 4096).tolist() == [[2 / 8, 0.5 + 2 * 2 / 8]]


def test_a_sample_without_targets_is_as_short_as_a_classifiers_and_teaches_nothing():
    mlp = MLPRegressor(hidden=3, epochs=1).fit(X, Y)
    model, samples = deepcopy(mlp.model_), mlp.samples(X[:5])
    assert (samples.itemsize, set(samples["label"])) == (2 + 2 * 2, {NO_LABEL})
    model.learning = True
    model.answer(samples)
    assert all(map(np.array_equal, model.layers, mlp.model_.layers))


def test_outputs_of_any_scale_are_fitted_alike():
    scale, offset = np.array([1e-9, -1e12]), np.array([1, 1e15])
    y = np.c_[Y * scale + offset, np.full(len(Y), 7.5)]
    predicted = MLPRegressor().fit(X, y).predict(X)
    assert (predicted[:, 2] == 7.5).all()
    assert (((predicted[:, :2] - offset) / scale - Y).std(axis=0) < 0.1 * Y.std(axis=0)).all()


@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
def test_noise_is_not_fitted_and_detail_is(activation):
    mlp = MLPRegressor(activation=activation)
    rows, y = make_regression(1200, 15, n_informative=5, noise=130, random_state=1)
    line = np.linalg.lstsq(rows[:200], y[:200])[0]
    by_line = 1 - np.var(rows[200:] @ line - y[200:]) / np.var(y[200:])
    assert mlp.fit(rows[:200], y[:200]).score(rows[200:], y[200:]) > by_line - 0.05
    wave = np.sin(5 * X[:, 0])
    assert mlp.fit(X[:120, :1], wave[:120]).score(X[120:, :1], wave[120:]) > 0.85


@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
def test_the_default_rate_keeps_what_fit_learnt_and_follows_drift(activation):
    rows, y = make_friedman1(2000, noise=0.5, random_state=0)
    train, test = slice(1500), slice(1500, None)
    mlp = MLPRegressor(activation=activation).fit(rows[train], y[train])
    assert mlp.partial_fit(rows[train], y[train]).score(rows[test], y[test]) > 0.95
    drifted = y + 8 - 20 * rows[:, 3]
    assert mlp.score(rows[test], drifted[test]) < 0
    assert mlp.partial_fit(rows[train], drifted[train]).score(rows[test], drifted[test]) > 0.9


def test_partial_fit_alone_learns_and_its_parts_equal_the_whole():
    whole = MLPRegressor().partial_fit(X[:100], Y[:100, 1])
    parts = deepcopy(whole).partial_fit(X[100:109], Y[100:109, 1]).partial_fit(X[109:], Y[109:, 1])
    assert whole.partial_fit(X[100:], Y[100:, 1]).predict(X).tolist() == parts.predict(X).tolist()
    assert whole.score(X, Y[:, 1]) > 0.7


def test_targets_that_the_core_cannot_learn_are_named():
    mlp = MLPRegressor(hidden=3, epochs=1).fit(X, np.c_[Y[:, 0], np.ones(len(Y))])
    with pytest.raises(InputError, match="y has 1 targets a row, but the model has 2"):
        mlp.partial_fit(X, Y[:, 0])
    with pytest.warns(UserWarning, match="2 of 4 targets are beyond"):
        mlp.partial_fit(X[:2], [[1e308, 1], [0, 2]])
