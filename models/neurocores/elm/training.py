# SPDX-License-Identifier: Apache-2.0
"""Fits the output layer of an integer model to that model's own activations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from neurocores import progress
from neurocores.elm.build import MAX_SHIFT, OUTPUT
from neurocores.elm.model import ROWS_AT_A_TIME, ElmModel
from neurocores.elm.ridge import Ridge
from neurocores.fixed import Format, Ints, Reals

RIDGES = np.logspace(-7, 4, 23)  # that leave-one-out chooses from

_HEADROOM = 2  # an unseen row may give this many times the training rows' largest value


@dataclass(frozen=True, eq=False)
class OutputFit:
    model: ElmModel
    gains: Reals  # [output], codes for each unit of the target
    ridge: float


def fit(
    layer: ElmModel,
    codes: Ints,
    targets: Callable[[slice], Reals],
    ridge: float | None,
    *,
    one_gain: bool,
    row_weights: Ints | None = None,
) -> OutputFit:
    """Keep the hidden layer of `layer`, and give it a shift, output weights and intercepts.

    targets: returns the targets [row, output] of a slice of rows, each within ±1.
    ridge: the penalty, as a share of a neuron's mean sum of squares; None for leave-one-out.
    one_gain: put all outputs on one scale, so that they can be compared.
    row_weights: how many times each row counts; None for once.
    """
    parts = [slice(at, at + ROWS_AT_A_TIME) for at in range(0, len(codes), ROWS_AT_A_TIME)]
    if layer.relu:
        largest = max(int(layer.sums(codes[rows]).max(initial=0)) for rows in parts)
        shift = (_HEADROOM * largest).bit_length() - layer.hidden_w
        layer = replace(layer, shift=min(max(shift, 0), MAX_SHIFT))

    def blocks() -> Iterator[tuple[Reals, Reals]]:
        for rows in parts:
            yield layer.activations(layer.sums(codes[rows])).astype(np.float64), targets(rows)
            progress.advance(1)

    progress.expect(len(parts) * (3 if ridge is None else 2))  # means, products, leave-one-out
    problem, form = Ridge(blocks, row_weights), Format(layer.weight_w)
    unit = problem.energy / layer.neurons

    def gains_for(weights: Reals) -> Reals:
        """Return the largest gains at which the weights, intercepts and outputs all fit."""
        reach = _HEADROOM * (1 + abs(problem.mean @ weights))
        gains = 1 / np.maximum(abs(weights).max(axis=0) / form.max, reach / OUTPUT.max)
        return np.asarray(np.full_like(gains, gains.min()) if one_gain else gains)

    if ridge is None:
        # Less ridge gives larger weights and so coarser codes, whose rounding is error too.
        steps = np.array([1 / gains_for(problem.weights(each * unit)) for each in RIDGES])
        rounding = problem.energy * (steps**2).sum(axis=1) / 12
        ridge = float(RIDGES[(problem.leave_one_out(RIDGES * unit) + rounding).argmin()])
    weights = problem.weights(ridge * unit)
    gains = gains_for(weights)
    weight_codes = form.encode(weights * gains, "an output weight")
    # Fitted to the rounded weights, the intercepts leave no mean error.
    centres = problem.target_mean * gains - problem.mean @ weight_codes
    intercepts = OUTPUT.encode(centres, "an intercept")
    return OutputFit(
        replace(layer, output_weights=weight_codes, intercepts=intercepts), gains, ridge
    )
