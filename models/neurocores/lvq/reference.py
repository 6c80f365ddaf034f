# SPDX-License-Identifier: Apache-2.0
"""LVQ in floating point: the search of the paper, and the two rules of learning."""

import numpy as np

from neurocores.fixed import Ints, Reals

MARGIN = 1.25


def distances(prototypes: Reals, x: Reals) -> Reals:
    return np.asarray(abs(prototypes - x).sum(axis=1))


def lvq1(prototypes: Reals, labels: Ints, x: Reals, label: int, rate: float) -> Reals:
    """Apply Kohonen's rule: the winner moves towards a sample of its class, else away from it."""
    winner = distances(prototypes, x).argmin()
    moved = prototypes.copy()
    moved[winner] += (rate if labels[winner] == label else -rate) * (x - prototypes[winner])
    return moved


def margin_rule(prototypes: Reals, labels: Ints, x: Reals, label: int, stride: float) -> Reals:
    """Step down the gradient of d_right - d_wrong, unless the right class leads by the margin."""
    each = distances(prototypes, x)
    right, wrong = np.where(labels == label, each, np.inf), np.where(labels != label, each, np.inf)
    moved = prototypes.copy()
    if wrong.min() < MARGIN * right.min() < np.inf:
        for nearest, direction in [(right.argmin(), 1), (wrong.argmin(), -1)]:
            moved[nearest] += direction * stride * np.sign(x - prototypes[nearest])
    return moved
