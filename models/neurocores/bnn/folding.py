# SPDX-License-Identifier: Apache-2.0
"""Folds batch norms into integer thresholds. It uses fractions, so no rounding changes a sign."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from neurocores.bnn.layer import BnnLayer
from neurocores.bnn.reference import FloatLayer

_LARGEST_BYTE = 128  # in magnitude


def folded(layers: Sequence[FloatLayer]) -> tuple[BnnLayer, ...]:
    """Return the core's layers. The last layer's gains must be 1, and its offsets whole."""
    *hidden, last = layers
    return (*map(_hidden, hidden), BnnLayer(last.weights, -last.offset.astype(np.int64)))


def _hidden(layer: FloatLayer) -> BnnLayer:
    """Return the layer with a negative gain moved into the neuron's weights."""
    weights = layer.weights.astype(np.int8)
    weights[layer.gain < 0] *= -1
    beyond = _LARGEST_BYTE * weights[0].size + 1
    thresholds = [
        _threshold(abs(Fraction(gain)), Fraction(offset), beyond)
        for gain, offset in zip(layer.gain, layer.offset, strict=True)
    ]
    return BnnLayer(weights, np.array(thresholds), layer.padded, layer.pooled)


def _threshold(gain: Fraction, offset: Fraction, beyond: int) -> int:
    """Return the least sum for which `gain * sum + offset` is not negative, within ±`beyond`."""
    if not gain:
        return beyond if offset < 0 else -beyond
    return min(max(math.ceil(-offset / gain), -beyond), beyond)
