# SPDX-License-Identifier: Apache-2.0
"""Backpropagation in floating point. A layer is [neuron, 1 + inputs], with the bias first."""

from collections.abc import Sequence

import numpy as np

from neurocores.fixed import Reals
from neurocores.mlp.activation import MIN_SLOPE, activate


def forward(
    layers: Sequence[Reals], activations: Sequence[str], x: Reals
) -> tuple[list[Reals], list[Reals]]:
    """Return the sample followed by each layer's values, and each layer's slopes."""
    values, slopes = [x], []
    for layer, name in zip(layers, activations, strict=True):
        value, slope = activate(name, layer @ np.append(1, values[-1]))
        values.append(value)
        slopes.append(slope)
    return values, slopes


def errors(outputs: Reals, label: int) -> Reals:
    """Return target minus output, where the target is 1 at the label and -1 elsewhere."""
    return np.asarray(np.where(np.arange(len(outputs)) == label, 1, -1) - outputs)


def gradients(
    layers: Sequence[Reals],
    activations: Sequence[str],
    x: Reals,
    label: int,
    min_slope: float = MIN_SLOPE,
) -> list[Reals]:
    """Return, for each weight, the gradient that learning descends.

    An output's delta is its error, with no slope. For linear outputs that is the gradient of the
    squared error, and for sigmoid outputs that of the cross-entropy. It is exact if `min_slope`,
    the minimum slope that a hidden neuron takes, is 0.
    """
    values, slopes = forward(layers, activations, x)
    delta = errors(values.pop(), label)
    result: list[Reals] = []
    for index in reversed(range(len(layers))):
        result.insert(0, -np.outer(delta, np.append(1, values[index])))
        if index:
            delta = delta @ layers[index][:, 1:] * np.maximum(slopes[index - 1], min_slope)
    return result
