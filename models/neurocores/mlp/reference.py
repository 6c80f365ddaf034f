"""Backpropagation in floating point. A layer is [neuron, 1 + inputs], with the bias first."""

from collections.abc import Sequence

import numpy as np

from neurocores.fixed import Reals
from neurocores.mlp.activation import activate


def forward(
    layers: Sequence[Reals], activations: Sequence[str], x: Reals
) -> tuple[list[Reals], list[Reals]]:
    """The sample and each layer's values, and each layer's slopes."""
    values, slopes = [x], []
    for layer, name in zip(layers, activations, strict=True):
        value, slope = activate(name, layer @ np.append(1, values[-1]))
        values.append(value)
        slopes.append(slope)
    return values, slopes


def errors(outputs: Reals, label: int) -> Reals:
    """The target is 1 at the label's output, and -1 at the others."""
    return np.asarray(np.where(np.arange(len(outputs)) == label, 1, -1) - outputs)


def loss(layers: Sequence[Reals], activations: Sequence[str], x: Reals, label: int) -> float:
    return float((errors(forward(layers, activations, x)[0][-1], label) ** 2).sum() / 2)


def gradients(
    layers: Sequence[Reals], activations: Sequence[str], x: Reals, label: int
) -> list[Reals]:
    """Of `loss`, by each weight."""
    values, slopes = forward(layers, activations, x)
    error = errors(values.pop(), label)
    result: list[Reals] = []
    for layer in reversed(layers):
        delta = error * slopes.pop()
        result.insert(0, -np.outer(delta, np.append(1, values.pop())))
        error = delta @ layer[:, 1:]
    return result
