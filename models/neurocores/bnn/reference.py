# SPDX-License-Identifier: Apache-2.0
"""A binarised network in floating point, with its batch norms, as it is trained or imported."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from neurocores.fixed import Reals


@dataclass(frozen=True, eq=False)
class FloatLayer:
    """A layer whose neurons give +1 where `gain * sum + offset` is zero or more, and else -1."""

    weights: NDArray[Any]  # ±1: [neuron, row, column, channel] to convolve, or [neuron, input]
    gain: NDArray[Any]  # [neuron], as floats or exact fractions
    offset: NDArray[Any]
    padded: bool = False  # with a border of zeros
    pooled: bool = False  # then the largest of each 2x2 outputs is taken


def scores(layers: Sequence[FloatLayer], inputs: Reals) -> Reals:
    """Return the last layer's sums plus its offsets, for inputs [sample, row, column, channel]."""
    values = inputs
    for layer in layers[:-1]:
        normal = _sums(layer, values) * layer.gain.astype(float) + layer.offset.astype(float)
        values = np.where(normal >= 0, 1.0, -1.0)
        if layer.pooled:
            values = sliding_window_view(values, (2, 2), (1, 2))[:, ::2, ::2].max(axis=(4, 5))
    return np.asarray(_sums(layers[-1], values) + layers[-1].offset.astype(float))


def _sums(layer: FloatLayer, values: Reals) -> Reals:
    if layer.weights.ndim == 2:
        return np.asarray(values.reshape(len(values), -1) @ layer.weights.T)
    if layer.padded:
        values = np.pad(values, ((0, 0), (1, 1), (1, 1), (0, 0)))
    windows = sliding_window_view(values, (3, 3), (1, 2))
    return np.tensordot(windows, layer.weights, ((4, 5, 3), (1, 2, 3)))
