# SPDX-License-Identifier: Apache-2.0
"""A dense network in floating point, as imported from another framework."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.mlp.build import MAX_COLUMNS, MAX_LAYERS, MAX_NEURONS

Activation = Literal["linear", "relu", "ramp", "tanh", "logistic"]

_ROWS_AT_A_TIME = 4096


@dataclass(frozen=True, eq=False)
class Dense:
    weights: Reals  # [neuron, input]
    bias: Reals
    activation: Activation = "linear"
    limits: Reals | None = None  # [low or high, neuron], at which z is clipped

    def z(self, inputs: Reals) -> Reals:
        return inputs @ self.weights.T + self.bias

    def values(self, inputs: Reals) -> Reals:
        z = self.z(inputs) if self.limits is None else self.z(inputs).clip(*self.limits)
        match self.activation:
            case "ramp":
                return z.clip(-1, 1)
            case "relu":
                return np.maximum(z, 0)
            case "tanh":
                return np.tanh(z)
            case "logistic":
                return np.asarray((np.tanh(z / 2) + 1) / 2)
        return z

    def fed(self, scale: Reals, offset: Reals) -> "Dense":
        """Return the layer whose output for x is this one's for x * scale + offset."""
        return replace(self, weights=self.weights * scale, bias=self.z(offset))

    def scaled(self, scale: Reals, offset: Reals | float = 0.0) -> "Dense":
        """Return the layer whose z is this one's * scale + offset."""
        weights, bias = self.weights * scale[:, None], self.bias * scale + offset
        if self.limits is None:
            return Dense(weights, bias, self.activation)
        limits = np.sort(np.where(scale == 0, 0, self.limits) * scale + offset, axis=0)
        return Dense(weights, bias, self.activation, limits)

    def clipped(self, limits: Reals) -> "Dense":
        """Return the layer whose values are this one's, clipped at [low or high, neuron]."""
        with np.errstate(divide="ignore"):
            match self.activation:
                case "tanh":
                    limits = np.arctanh(limits.clip(-1, 1))
                case "logistic":
                    limits = 2 * np.arctanh((2 * limits - 1).clip(-1, 1))
                case "relu" if (limits[1] < 0).any():
                    raise InputError("clips a Relu's values below 0")
        own = no_limits(len(self.bias)) if self.limits is None else self.limits
        return replace(self, limits=own.clip(*limits))


def no_limits(count: int) -> Reals:
    """Return limits [low or high, value] that clip nothing."""
    return np.repeat([[-np.inf], [np.inf]], count, axis=1)


def merged(layers: Sequence[Dense]) -> tuple[Dense, ...]:
    """Fold linear layers into the next, where that saves weights or the core needs it."""
    kept = list(layers)
    for needed_only in (False, True):
        for at in reversed(range(len(kept) - 1)):
            first, second = kept[at : at + 2]
            if first.activation != "linear" or first.limits is not None:
                continue
            both = replace(
                second, weights=second.weights @ first.weights, bias=second.z(first.bias)
            )
            saves = both.weights.size <= first.weights.size + second.weights.size
            needed = len(kept) > MAX_LAYERS or len(first.bias) > MAX_NEURONS
            if needed if needed_only else saves:
                kept[at : at + 2] = [both]
    return tuple(kept)


def spread_floor(layers: Sequence[Dense], rows: Reals) -> Reals:
    """Return the smallest spread by which to judge each output's error.

    An output that rests at the end of its activation has next to no deviation of its own. Nor has
    an autoencoder's for a constant input, so that one is judged beside the other outputs.
    """
    *hidden, last = layers
    if last.activation in ("tanh", "logistic"):  # half of the range
        return np.full(len(last.bias), 1.0 if last.activation == "tanh" else 0.5)
    deviation = last.z(outputs(hidden, rows)).std(axis=0)
    width = np.inf if last.limits is None else last.limits[1] - last.limits[0]
    spread = np.minimum(deviation, width)
    if len(spread) == rows.shape[1]:
        return np.asarray(np.maximum(spread / 4, np.median(spread)))
    return np.asarray(spread / 4)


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
