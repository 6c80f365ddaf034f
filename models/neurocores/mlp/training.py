# SPDX-License-Identifier: Apache-2.0
"""Trains the MLP off the chip: mini-batches in floating point, through the core's activations."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import RandomState
from scipy.special import expit, softmax

from neurocores import progress
from neurocores.adam import Adam, Floats, cosine_rate
from neurocores.fixed import Ints, Reals
from neurocores.holdout import hold_out
from neurocores.mlp.activation import MIN_SLOPE, table
from neurocores.mlp.model import MAX_RATE, MlpModel

BATCH = 128

# Chosen on other tables than those whose scores docs/mlp.md compares with scikit-learn's.
_EPOCHS, _MIN_STEPS, _MAX_STEPS = 100, 400, 8000
_RATE, _DECAY = 0.02, 0.1
_ONE_VERSUS_REST = 0.1  # the weight of the chip's own loss, beside the softmax's
_MIN_REGRESSION_STEPS = 1000
_SMOOTH, _CLOSE = 1.8, 0.01  # a regressor's two priors
_RELU_PRIOR = 4  # times as strong, since ReLU bends sharply with even the smallest weights
_GOOD_FIT = 0.01  # a mean squared error that leaves a closer fit little to gain
_CLEARLY_BETTER = 0.8  # the ratio of two mean squared errors
_CHIP_STEP = 0.5  # the chip's learning rate, times the mean squared length of a layer's input

_TYPICAL_ROWS = 1024


def default_steps(rows: int, *, regresses: bool) -> int:
    min_steps = _MIN_REGRESSION_STEPS if regresses else _MIN_STEPS
    return min(max(_EPOCHS * rows // BATCH, min_steps), _MAX_STEPS)


Loss = Callable[[Floats, Ints], tuple[Floats, float]]
"""Takes a batch's output sums and row numbers, and returns their gradient and an L2 penalty."""


@dataclass(frozen=True, eq=False)
class CrossEntropy:
    """The loss of a classifier.

    The softmax's cross-entropy decides the accuracy. A little of each output's own keeps the
    outputs near their targets of ±1, so that learning on the chip goes on from here with no jolt.
    """

    labels: Ints

    def __call__(self, z: Floats, rows: Ints) -> tuple[Floats, float]:
        gradient: Floats = softmax(z, axis=1) + _ONE_VERSUS_REST * expit(z)
        gradient[np.arange(len(rows)), self.labels[rows]] -= 1 + _ONE_VERSUS_REST
        return gradient, 0


@dataclass(frozen=True, eq=False)
class SquaredError:
    """The loss of a regressor with linear outputs.

    As under a Gaussian prior on the weights, the penalty grows with the noise and falls with the
    number of rows. So a small noisy table gets a smooth model, and an exact function a close one.
    """

    targets: Reals  # [row, output], in the core's values
    prior: float  # the penalty on a squared weight, over the mean squared error of one row

    def __call__(self, z: Floats, rows: Ints) -> tuple[Floats, float]:
        error = (z - self.targets[rows]).astype(np.float32)
        return error, self.prior * float((error**2).mean()) * len(rows) / len(self.targets)


def train(
    model: MlpModel,
    codes: Ints,
    loss: Loss,
    steps: int,
    pool: Ints,
    random: RandomState,
    decay_factor: float = 1,
) -> MlpModel:
    """Return the model after so many steps of Adam on the loss, over the row numbers in `pool`."""
    value, weight = model.value, model.weight
    features = value.decode(codes).astype(np.float32)
    layers = [weight.decode(layer).astype(np.float32) for layer in model.layers]
    decay = _DECAY * (_MIN_STEPS / max(steps, _MIN_STEPS)) ** 0.5  # a long fit needs less a step
    optimisers = [Adam(layer, decay * decay_factor) for layer in layers]
    tables = [table(name, value) for name in model.activations[:-1]]
    values = [value.decode(each.values).astype(np.float32) for each in tables]
    slopes = [(each.slopes * MIN_SLOPE).astype(np.float32) for each in tables]
    limit, ones = float(weight.decode(weight.max)), np.ones((BATCH, 1), np.float32)
    progress.expect(steps)
    order = np.empty(0, np.int64)
    for step in range(steps):
        while len(order) < BATCH:
            order = np.append(order, random.permutation(pool))
        rows, order = order[:BATCH], order[BATCH:]
        inputs, z_codes = [np.hstack([ones, features[rows]])], []
        for layer, activated in zip(layers, values, strict=False):
            z = np.rint(inputs[-1] @ layer.T * (1 << value.frac))
            z_codes.append(z.clip(value.min, value.max).astype(np.intp))
            inputs.append(np.hstack([ones, activated[z_codes[-1]]]))
        delta, penalty = loss(inputs[-1] @ layers[-1].T, rows)
        rate = cosine_rate(_RATE, step, steps)
        for index in reversed(range(len(layers))):
            gradient = delta.T @ inputs[index]
            if penalty:  # a neuron with many inputs needs less of each
                weights = layers[index][:, 1:]
                gradient[:, 1:] += penalty * weights.shape[1] ** 0.5 * weights
            if index:
                delta = delta @ layers[index][:, 1:] * slopes[index - 1][z_codes[index - 1]]
            optimisers[index].step(gradient, rate)
            layers[index].clip(-limit, limit, out=layers[index])
        progress.advance(1)
    return replace(model, layers=tuple(weight.encode(layer, "a weight") for layer in layers))


def regress(
    model: MlpModel, codes: Ints, targets: Reals, steps: int, random: RandomState
) -> MlpModel:
    """Return a smooth model of the targets, or a close one if held-out rows clearly favour that.

    The smooth one can take fine detail for noise. It has seen the held-out rows, so the comparison
    leans its way.
    """

    def fit(index: int, prior: float, rows: Ints) -> MlpModel:
        with progress.part(index, 3):
            return train(model, codes, SquaredError(targets, prior), steps, rows, random)

    def error(fitted: MlpModel, rows: Ints) -> float:
        outputs = fitted.value.decode(fitted.forward(codes[rows])[-1].values)
        return float(np.mean((outputs - targets[rows]) ** 2))

    every_row = np.arange(len(codes))
    smooth = fit(0, _SMOOTH * (_RELU_PRIOR if "relu" in model.activations else 1), every_row)
    holdout = hold_out(codes.astype(np.float64), targets, random.randint(2**31))
    if holdout is None:
        return smooth
    held = holdout.folds[0]
    to_beat = error(smooth, held)
    if to_beat < _GOOD_FIT:
        return smooth
    trial = fit(1, _CLOSE, np.delete(every_row, held))
    return fit(2, _CLOSE, every_row) if error(trial, held) < _CLEARLY_BETTER * to_beat else smooth


def stable_rate(model: MlpModel, codes: Ints) -> int:
    """Return a `rate` at which one update on the chip corrects a sample without overshooting.

    An update moves a neuron's z by the learning rate times its delta times the squared length of
    its input, so wide layers and large values need smaller steps.
    """
    passes = model.forward(codes[:: -(-len(codes) // _TYPICAL_ROWS)])
    length = max((model.value.decode(each.inputs) ** 2).sum(axis=1).mean() for each in passes)
    return min(int(np.ceil(np.log2(length / _CHIP_STEP))), MAX_RATE)
