# SPDX-License-Identifier: Apache-2.0
"""A dense network in floating point, as imported from another framework."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.mlp.build import MAX_COLUMNS, MAX_LAYERS, MAX_NEURONS

Activation = Literal["linear", "relu", "tanh", "logistic"]

_ROWS_AT_A_TIME = 4096


@dataclass(frozen=True, eq=False)
class Dense:
    weights: Reals  # [neuron, input]
    bias: Reals
    activation: Activation = "linear"

    def z(self, inputs: Reals) -> Reals:
        return inputs @ self.weights.T + self.bias

    def values(self, inputs: Reals) -> Reals:
        z = self.z(inputs)
        match self.activation:
            case "relu":
                return np.maximum(z, 0)
            case "tanh":
                return np.tanh(z)
            case "logistic":
                return np.asarray((np.tanh(z / 2) + 1) / 2)
        return z

    def fed(self, scale: Reals, offset: Reals) -> "Dense":
        """Return the layer whose output for x is this one's for x * scale + offset."""
        return Dense(self.weights * scale, self.z(offset), self.activation)

    def scaled(self, scale: Reals, offset: Reals | float = 0.0) -> "Dense":
        """Return the layer whose z is this one's * scale + offset."""
        return Dense(self.weights * scale[:, None], self.bias * scale + offset, self.activation)


def outputs(layers: Sequence[Dense], rows: Reals) -> Reals:
    parts = []
    for start in range(0, len(rows), _ROWS_AT_A_TIME):
        values = rows[start : start + _ROWS_AT_A_TIME]
        for layer in layers:
            values = layer.values(values)
        parts.append(values)
    return np.concatenate(parts)


def sizes(layers: Sequence[Dense]) -> list[int]:
    """Return the number of inputs, followed by the number of neurons in each layer."""
    return [layers[0].weights.shape[1], *(len(layer.bias) for layer in layers)]


def check_fit(layers: Sequence[Dense]) -> None:
    """Refuse a network that no build of `nc_mlp` holds."""
    inputs, *neurons = sizes(layers)
    for count, limit, what in (
        (len(layers), MAX_LAYERS, "dense layers"),
        (inputs, MAX_COLUMNS - 1, "inputs"),
        (max(neurons), MAX_NEURONS, "neurons in a layer"),
    ):
        if count > limit:
            raise InputError(f"the network has {count} {what}, and nc_mlp holds {limit}")
    if not all(np.isfinite(each.weights).all() and np.isfinite(each.bias).all() for each in layers):
        raise InputError("the network has a weight that is NaN or infinite")
