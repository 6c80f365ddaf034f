from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from neurocores import MLPClassifier
from neurocores.errors import InputError
from neurocores.mlp import ACTIVATIONS, MlpBuild, MlpModel, reference
from neurocores.mlp.activation import SIGMOID_KNOTS, activate
from neurocores.mlp.timing import sample_cycles
from neurocores_tb.datasets import split

CORNERS = np.union1d(SIGMOID_KNOTS, -SIGMOID_KNOTS)  # those of the others are among them
seeds = st.integers(0, 2**32)
continuous = st.sampled_from([name for name in ACTIVATIONS if name != "step"])


def network(seed, depth):
    """Return weights and a sample that the default formats hold exactly, with Σ|w| at most 1."""
    rng = np.random.default_rng(seed)
    shapes = [(b, 1 + a) for a, b in pairwise(rng.integers(1, 7, depth + 1))]
    layers = [np.trunc(rng.uniform(-4096, 4096, shape) / shape[1]) / 4096 for shape in shapes]
    return layers, rng.integers(-128, 129, shapes[0][1] - 1) / 128


def loss(layers, activations, x):
    """Return the loss for class 0: the integral of (activation - target), summed over outputs."""
    inputs = reference.forward(layers, activations, x)[0][-2]
    total = 0
    for index, z in enumerate(layers[-1] @ np.append(1, inputs)):
        points = np.union1d(CORNERS.clip(min(z, 0), max(z, 0)), z)
        misses = activate(activations[-1], points)[0] - (1 if index == 0 else -1)
        total += np.sign(z) * np.trapezoid(misses, points)
    return total


def clear_of_corners(layers, activations, x, margin):
    values, _ = reference.forward(layers, activations, x)
    z = np.concatenate([w @ np.append(1, v) for w, v in zip(layers, values, strict=False)])
    return abs(z[:, None] - CORNERS).min() > margin


@given(seeds, st.lists(continuous, min_size=1, max_size=4))
def test_gradients_agree_with_finite_differences(seed, activations):
    layers, x = network(seed, len(activations))
    layers = [4 * layer for layer in layers]  # to reach every segment
    assume(clear_of_corners(layers, activations, x, 1e-3))
    gradients = reference.gradients(layers, activations, x, 0, min_slope=0)
    for layer, gradient in zip(layers, gradients, strict=True):
        for index in np.ndindex(layer.shape):
            losses = []
            for nudge in (1e-6, -2e-6):
                layer[index] += nudge
                losses.append(loss(layers, activations, x))
            layer[index] += 1e-6
            assert (losses[0] - losses[1]) / 2e-6 == pytest.approx(gradient[index], abs=1e-5)


@given(seeds, st.lists(continuous, min_size=1, max_size=4), st.integers(3, 8))
def test_the_integer_model_follows_the_reference(seed, activations, rate):
    """It stays within the bounds that docs/mlp.md states."""
    layers, x = network(seed, len(activations))
    codes = tuple(layer * 4096 for layer in layers)
    model = MlpModel(codes, tuple(activations), learning=True, rate=rate)
    sample = np.array([(0, x * 128)], model.sample_layout)
    bound = len(layers) * 2**-7
    exact = reference.forward(layers, activations, x)[0][-1]
    assert abs(model.answer(sample)["outputs"] / 128 - exact).max() <= bound
    assume(clear_of_corners(layers, activations, x, bound))
    gradients = reference.gradients(layers, activations, x, 0)
    for layer, learnt, gradient in zip(layers, model.layers, gradients, strict=True):
        error = abs(learnt / 4096 - (layer - 2**-rate * gradient)).max()
        assert error <= 2**-12 + 2**-rate * 4 * bound


def many_classes(count):
    """Return one small, distinct cluster of ten rows for each class."""
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(count), 10)
    return rng.normal(size=(count, 8))[y] + rng.normal(0, 0.05, (len(y), 8)), y


@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
@pytest.mark.parametrize("classes", [66, 200])
def test_fit_loses_no_class(classes, activation):
    X, y = many_classes(classes)
    predictions = MLPClassifier(activation=activation).fit(X, y).predict(X)
    assert len(set(predictions)) == classes
    assert (predictions == y).mean() >= 0.99


@pytest.mark.parametrize("activation", ["sigmoid", "relu", "ramp"])
@pytest.mark.parametrize("stuck", ["an output", "every hidden neuron"])
def test_the_chip_recovers_a_lost_class(stuck, activation):
    data = split("iris")
    mlp = MLPClassifier(hidden=8, activation=activation, rate=4).fit(data.X_train, data.y_train)
    hidden, outputs = mlp.model_.layers
    layer, neurons = (outputs, 1) if stuck == "an output" else (hidden, 8)
    layer[:] = 0
    layer[:neurons, 0] = -6 << mlp.model_.weight.frac  # a bias that is past every corner
    assert len(set(mlp.predict(data.X_train))) < 3
    for _ in range(20):
        mlp.partial_fit(data.X_train, data.y_train)
    assert mlp.score(data.X_train, data.y_train) > 0.9


@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
def test_the_default_rate_keeps_what_fit_learnt_and_follows_drift(activation):
    data = split("digits")
    mlp = MLPClassifier(activation=activation).fit(data.X_train, data.y_train)
    assert mlp.partial_fit(data.X_train, data.y_train).score(data.X_test, data.y_test) > 0.96
    drift = data.X_train.std(axis=0) * np.random.default_rng(0).choice([-1, 1], 64)
    assert mlp.score(data.X_test + drift, data.y_test) < 0.9
    mlp.partial_fit(data.X_train + drift, data.y_train)
    assert mlp.score(data.X_test + drift, data.y_test) > 0.94


def test_a_new_rate_reaches_partial_fit_and_the_core():
    data = split("iris")
    late = MLPClassifier().fit(data.X_train, data.y_train).set_params(rate=1)
    early, default = (MLPClassifier(rate=r).fit(data.X_train, data.y_train) for r in (1, None))
    images = [
        each.partial_fit(data.X_test, data.y_test).model_.image(each.build())
        for each in (late, early, default)
    ]
    assert images[0] == images[1] != images[2]
    with pytest.raises(InputError, match="rate is 16"):
        late.set_params(rate=16)


def test_the_sigmoid_is_near_tanh():
    z = np.linspace(-16, 16, 4001)
    assert abs(activate("sigmoid", z)[0] - np.tanh(z / 2)).max() < 0.04


def test_the_cycle_formula_meets_the_targets():
    model = MlpModel((np.zeros((32, 65)), np.zeros((10, 33))), ("sigmoid",) * 2)
    build = MlpBuild(inputs=64, hidden=32, outputs=10, layers=2, lanes=16)
    assert sample_cycles(model, build) <= 180
    assert sample_cycles(model, build, update=True) <= 600


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_every_activation_learns(activation):
    data = split("wine")
    fitted = MLPClassifier(activation=activation, hidden=8).fit(data.X_train, data.y_train)
    assert fitted.score(data.X_train, data.y_train) > 0.95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hidden": (4, 4, 4, 4)}, "up to 3 of 1 to 512"),
        ({"hidden": 0}, "hidden is 0"),
        ({"activation": "tanh"}, "choose from ramp, sigmoid"),
        ({"epochs": -1}, "epochs is -1"),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(InputError, match=message):
        MLPClassifier(**options).fit([[0], [1]], [0, 1])
