# SPDX-License-Identifier: Apache-2.0
"""Rewrites the layers that clip their values as the core's ramp, ReLU or linear layers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurocores.fixed import Reals
from neurocores.mlp.dense import Dense

_MIN_WIDTH = 3  # deviations of z: the room of a neuron that hardly leaves one of its limits
_TINY = 1e-30


def without_limits(
    layers: Sequence[Dense], rows: Reals, headroom: float
) -> tuple[list[Dense], Reals, Reals]:
    """Return layers with no limits, and the scale and offset that restore the last one's values.

    They hold for sums up to `headroom` times as far from their mean as in these rows.
    """
    scale, offset = np.ones(rows.shape[1]), np.zeros(rows.shape[1])
    rewritten = []
    for layer in layers:
        fed = replace(layer.fed(scale, offset), limits=None)
        scale, offset = np.ones(len(layer.bias)), np.zeros(len(layer.bias))
        if layer.limits is not None and layer.activation in ("linear", "relu"):
            fed, scale, offset = _rewritten(fed, layer.limits, layer.z(rows), headroom)
        rewritten.append(fed)
        rows = layer.values(rows)
    return rewritten, scale, offset


def _rewritten(
    layer: Dense, limits: Reals, z: Reals, headroom: float
) -> tuple[Dense, Reals, Reals]:
    low, high = np.maximum(limits, 0) if layer.activation == "relu" else limits
    mean, width = z.mean(axis=0), _MIN_WIDTH * z.std(axis=0)
    bottom, top = (mean + headroom * (end - mean) for end in (z.min(axis=0), z.max(axis=0)))
    bottom, top = np.minimum(bottom, high - width), np.maximum(top, low + width)
    if (top <= high).all() and np.isfinite(low).all():
        ones = np.ones_like(mean)
        return replace(layer.scaled(ones, -low), activation="relu"), ones, low
    # A ramp has a fixed number of steps, so it spans only the part that the sums can reach.
    low, high = np.maximum(low, bottom), np.minimum(high, top)
    middle, half = (high + low) / 2, np.maximum((high - low) / 2, _TINY)
    return replace(layer.scaled(1 / half, -middle / half), activation="ramp"), half, middle
