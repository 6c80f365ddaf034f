# SPDX-License-Identifier: Apache-2.0
"""The arithmetic of one binarised layer. Maps are indexed [sample, y, x, channel]."""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Format, Ints
from neurocores.storable import Storable

KERNEL = 3
POOL = 2

Shape = tuple[int, int, int]
"""The height, width and channels of a map. A dense layer gives (1, 1, neurons)."""

Map = NDArray[np.signedinteger[Any]]


@dataclass(eq=False)
class BnnLayer(Storable):
    """A 3x3 convolution with optional 2x2 max-pooling, or a dense layer.

    A hidden neuron gives +1 if its sum is at least its threshold, and else -1. A neuron of the
    last layer gives a score: its sum minus its threshold.
    """

    weights: Map  # +1 or -1: [neuron, y, x, channel], or [neuron, input] over a flattened map
    thresholds: Ints  # [neuron]
    pad: bool = False  # surround the input with zeros, which keeps its size
    pool: bool = False  # after the threshold; an odd last row or column is dropped

    def __post_init__(self) -> None:
        shape = np.shape(self.weights)
        if 0 in shape or not (len(shape) == 2 or shape[1:-1] == (KERNEL, KERNEL)):
            raise InputError(
                f"a layer's weights have the shape {shape}; "
                "it must be (neurons, inputs) or (neurons, 3, 3, channels)"
            )
        if np.shape(self.thresholds) != shape[:1]:
            raise InputError(
                f"a layer has {shape[0]} neurons, and thresholds of the shape "
                f"{np.shape(self.thresholds)}"
            )
        weights = np.asarray(self.weights)
        if (others := weights[abs(weights) != 1]).size:
            raise InputError(f"a weight is {others[0]:g}; it must be 1 or -1")
        if (self.pad or self.pool) and not self.convolves:
            raise InputError("a dense layer can neither pad nor pool")
        self.weights = weights.astype(np.int8)
        self.thresholds = Format(32).encode(self.thresholds, "a threshold")
        self.pad, self.pool = bool(self.pad), bool(self.pool)

    @property
    def convolves(self) -> bool:
        return np.ndim(self.weights) > 2

    @property
    def neurons(self) -> int:
        return len(self.weights)

    @property
    def fan_in(self) -> int:
        return int(self.weights[0].size)

    def output_shape(self, shape: Shape) -> Shape:
        """Return the shape that the layer makes of an input, or refuse one that it cannot take."""
        height, width, channels = shape
        given = channels if self.convolves else prod(shape)
        if (taken := self.weights.shape[-1]) != given:
            unit = "channels" if self.convolves else "inputs"
            raise InputError(f"a layer takes {taken} {unit}, but is given {given}")
        if not self.convolves:
            return 1, 1, self.neurons
        lost, stride = 0 if self.pad else KERNEL - 1, POOL if self.pool else 1
        if min(height, width) < lost + stride:
            raise InputError(f"a convolution leaves nothing of its input of {height}x{width}")
        return (height - lost) // stride, (width - lost) // stride, self.neurons

    def sums(self, inputs: Map) -> Map:
        """Return the weighted sums before pooling. Floats are exact, as none reaches 2**24."""
        if self.pad:
            inputs = np.pad(inputs, ((0, 0), (1, 1), (1, 1), (0, 0)))
        positions = (len(inputs), 1, 1)
        if self.convolves:
            inputs = np.moveaxis(sliding_window_view(inputs, (KERNEL, KERNEL), (1, 2)), 3, -1)
            positions = inputs.shape[:3]
        windows = inputs.astype(np.float32, order="C").reshape(-1, self.fan_in)
        sums = windows @ self.weights.reshape(self.neurons, -1).astype(np.float32).T
        return sums.astype(np.int32).reshape(*positions, self.neurons)

    def activations(self, sums: Map) -> Map:
        """Return +1 or -1 for each neuron, after pooling."""
        fired = sums >= self.thresholds
        if self.pool:
            count, height, width = len(sums), sums.shape[1] // POOL, sums.shape[2] // POOL
            fired = fired[:, : POOL * height, : POOL * width]
            fired = fired.reshape(count, height, POOL, width, POOL, self.neurons).max(axis=(2, 4))
        return np.where(fired, np.int8(1), np.int8(-1))
