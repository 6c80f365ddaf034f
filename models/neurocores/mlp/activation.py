# SPDX-License-Identifier: Apache-2.0
"""The activations, in floating point and as tables over every integer pre-activation."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from neurocores.fixed import Format, Ints, Reals

ACTIVATIONS = ("ramp", "sigmoid", "step", "relu", "linear")  # in the order of their codes

MIN_SLOPE = 1 / 16  # learning never takes a smaller slope, so no neuron is stuck for good

# The sigmoid is odd, and straight between these points. It is within 0.04 of tanh(z / 2).
SIGMOID_KNOTS = np.array([0, 1, 2, 3, 5])
_SIGMOID_VALUES = np.array([0, 1 / 2, 3 / 4, 7 / 8, 1])
_SIGMOID_SLOPES = np.append(np.diff(_SIGMOID_VALUES) / np.diff(SIGMOID_KNOTS), 0)


def activate(name: str, z: Reals) -> tuple[Reals, Reals]:
    """Return values and slopes. A corner has the slope further from zero, and ReLU's has 0.

    The step has no slope to learn by, so it takes 1: alone, that is the perceptron's rule.
    """
    ones = np.ones_like(z)
    match name:
        case "ramp":
            return z.clip(-1, 1), ones * (abs(z) < 1)
        case "sigmoid":
            segment = np.searchsorted(SIGMOID_KNOTS, abs(z), side="right") - 1
            size = np.interp(abs(z), SIGMOID_KNOTS, _SIGMOID_VALUES)
            return np.sign(z) * size, _SIGMOID_SLOPES[segment]
        case "step":
            return np.where(z >= 0, ones, -ones), ones
        case "relu":
            return np.maximum(z, 0), ones * (z > 0)
    return z, ones


@dataclass(frozen=True, eq=False)
class ActivationTable:
    """An activation's lookup table, indexed by pre-activation code (negative from the end)."""

    values: Ints
    slopes: Ints  # those that learning takes, in units of MIN_SLOPE


@cache
def table(name: str, form: Format) -> ActivationTable:
    """Tabulate an activation. Ties round away from zero, so that an odd function stays odd."""
    values, slopes = activate(name, form.decode(np.fft.ifftshift(range(form.min, form.max + 1))))
    sizes = np.floor(abs(values) * 2**form.frac + 0.5)
    slopes = np.maximum(slopes / MIN_SLOPE, 1)
    return ActivationTable((np.sign(values) * sizes).astype(np.int64), slopes.astype(np.int64))
