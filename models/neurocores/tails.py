# SPDX-License-Identifier: Apache-2.0
"""Saturates outliers, which would squeeze a feature's other values into a few codes."""

import numpy as np
from numpy.typing import NDArray

from neurocores.fixed import Reals

_FENCE = 3  # interquartile ranges beyond a quartile: Tukey's "far out"
_HEAVY = 5  # times that a feature's range must exceed its range within the fences


def without_tails(features: Reals) -> Reals:
    """Return the features with each heavy-tailed one saturated at its fences."""
    return np.column_stack([_fenced(column) for column in features.T])


def heavy_tailed(features: Reals) -> NDArray[np.bool_]:
    return np.array([(_fenced(column) != column).any() for column in features.T])


def _fenced(column: Reals) -> Reals:
    low, high = np.quantile(column, [0.25, 0.75], method="nearest")
    if low == high:  # mostly one value, so the others set the scale
        low, high = np.quantile(np.unique(column), [0.25, 0.75], method="nearest")
    with np.errstate(over="ignore"):
        reach = _FENCE * (high - low)
        fenced = column.clip(low - reach, high + reach)
        return fenced if np.ptp(column) > _HEAVY * np.ptp(fenced) else column
