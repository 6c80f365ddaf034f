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
    """Weights and a sample that the default formats hold exactly; a neuron's Σ|w| is at most 1."""
    rng = np.random.default_rng(seed)
    shapes = [(b, 1 + a) for a, b in pairwise(rng.integers(1, 7, depth + 1))]
    layers = [np.trunc(rng.uniform(-4096, 4096, shape) / shape[1]) / 4096 for shape in shapes]
    return layers, rng.integers(-128, 129, shapes[0][1] - 1) / 128


def clear_of_corners(layers, activations, x, margin):
    values, _ = reference.forward(layers, activations, x)
    z = np.concatenate([w @ np.append(1, v) for w, v in zip(layers, values, strict=False)])
    return abs(z[:, None] - CORNERS).min() > margin


@pytest.mark.parametrize(
    ("name", "target"), [("digits", 0.97), ("iris", 0.94), ("wine", 0.94), ("breast_cancer", 0.94)]
)
def test_default_scores(name, target):
    data = split(name)
    assert MLPClassifier().fit(data.X_train, data.y_train).score(data.X_test, data.y_test) >= target


@given(seeds, st.lists(continuous, min_size=1, max_size=4))
def test_gradients_agree_with_finite_differences(seed, activations):
    layers, x = network(seed, len(activations))
    layers = [4 * layer for layer in layers]  # to reach every segment
    assume(clear_of_corners(layers, activations, x, 1e-3))
    for layer, gradient in zip(layers, reference.gradients(layers, activations, x, 0), strict=True):
        for index in np.ndindex(layer.shape):
            losses = []
            for nudge in (1e-6, -2e-6):
                layer[index] += nudge
                losses.append(reference.loss(layers, activations, x, 0))
            layer[index] += 1e-6
            assert (losses[0] - losses[1]) / 2e-6 == pytest.approx(gradient[index], abs=1e-5)


@given(seeds, st.lists(continuous, min_size=1, max_size=4), st.integers(3, 8))
def test_the_integer_model_follows_the_reference(seed, activations, rate):
    """Within the bounds that docs/mlp.md states."""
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


def test_the_sigmoid_is_near_tanh():
    z = np.linspace(-16, 16, 4001)
    assert abs(activate("sigmoid", z)[0] - np.tanh(z / 2)).max() < 0.04


def test_the_cycle_formula_meets_the_targets():
    model = MlpModel((np.zeros((32, 65)), np.zeros((10, 33))), ("sigmoid",) * 2)
    build = MlpBuild(inputs=64, hidden=32, outputs=10, layers=2, lanes=16)
    assert sample_cycles(model, build) <= 180
    assert sample_cycles(model, build, lesson=True) <= 600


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
