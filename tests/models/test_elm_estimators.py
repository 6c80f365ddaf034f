import numpy as np
import pytest

from neurocores import ELMClassifier, ELMRegressor
from neurocores.elm import reference
from neurocores.elm.surfaces import SURFACES, grid
from neurocores.errors import InputError
from neurocores_tb.datasets import split

X = grid()


def grid_score(estimator, surface):
    y = surface.heights(X)
    return estimator.set_params(neurons=surface.neurons).fit(X, y).score(X, y)


@pytest.mark.parametrize("surface", SURFACES.values(), ids=SURFACES)
@pytest.mark.parametrize(("activation", "target"), [("step", 0.96), ("relu", 0.995)])
def test_surfaces_over_the_whole_grid(surface, activation, target):
    assert grid_score(ELMRegressor(activation=activation), surface) >= target


def test_the_papers_machine_learns_the_plane():
    machines = [ELMRegressor.paper(random_state=seed) for seed in range(10)]
    assert np.mean([grid_score(each, SURFACES["plane"]) for each in machines]) >= 0.95
    assert machines[0].samples(X)["features"].tolist() == X.tolist()
    assert (machines[0].build().relu, machines[0].ridge_) == (0, 0)


@pytest.mark.parametrize("activation", ["step", "relu"])
def test_predictions_are_within_a_thousandth_of_the_range_of_the_references(activation):
    data = split("diabetes")
    elm = ELMRegressor(activation=activation).fit(data.X_train, data.y_train)
    train, test = (
        reference.hidden(
            elm.scaling_.codes(rows),
            elm.model_.input_weights,
            elm.model_.biases,
            relu=elm.model_.relu,
        )
        for rows in (data.X_train, data.X_test)
    )
    penalty = elm.ridge_ * len(train) * train.var(axis=0).mean()
    weights, intercepts = reference.readout(train, data.y_train[:, None], penalty)
    error = elm.predict(data.X_test) - (test @ weights + intercepts).ravel()
    assert abs(error).max() <= 1e-3 * np.ptp(data.y_train)


def test_each_target_has_a_scale_of_its_own():
    rows = X[::37]
    shape = np.sin(rows[:, :1] / 30) * np.cos(rows[:, 1:] / 40)
    scales, offsets = np.array([1e-200, 1, 1e308, 0]), np.array([0, 1e9, 0, 7])
    predicted = ELMRegressor().fit(rows, shape * scales + offsets).predict(rows) - offsets
    assert abs(predicted[:, :3] / scales[:3] - shape).max() < 0.02
    assert not predicted[:, 3].any()


@pytest.mark.parametrize("activation", ["step", "relu"])
@pytest.mark.parametrize(("rows", "y"), [([[3, 4]], [2.5]), ([[3, 4]] * 3, [1, 2, 4.5])])
def test_with_nothing_to_learn_from_it_predicts_the_mean(activation, rows, y):
    elm = ELMRegressor(activation=activation).fit(rows, y)
    assert elm.predict([[3, 4], [0, 9]]) == pytest.approx([2.5, 2.5])


def test_the_widest_features_and_the_narrowest_both_train():
    data = split("iris")
    for width in (4, 16):
        elm = ELMClassifier(width=width).fit(data.X_train, data.y_train)
        assert elm.build().input_w == width
        assert elm.score(data.X_test, data.y_test) > 0.9


def test_tdata_is_widened_only_for_lanes_that_need_it():
    rows, y = np.arange(20)[:, None], np.arange(20)
    builds = [ELMClassifier(neurons=64, lanes=n).fit(rows, y // 2).build() for n in (16, 64)]
    assert [build.data_w for build in builds] == [16, 32]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"activation": "tanh"}, "choose from relu, step"),
        ({"recipe": "mine"}, "choose from data-aware, paper"),
        ({"neurons": 0}, "neurons is 0"),
        ({"ridge": -1}, "ridge is -1"),
        ({"width": 17}, "width is 17"),
        ({"taps": 17}, "taps is 17"),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(InputError, match=message):
        ELMClassifier(**options).fit([[0], [1]], [0, 1])


def test_a_table_too_wide_for_any_build_is_refused():
    with pytest.raises(InputError, match="holds 1024 features"):
        ELMRegressor().fit(np.zeros((2, 1025)), [0, 1])
