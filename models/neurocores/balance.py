# SPDX-License-Identifier: Apache-2.0
"""Weights and resampling that keep a classifier from ignoring a rare class."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.fixed import Ints, Reals

_MAX_WEIGHT = 100  # beyond this, a few stray rows would outweigh a large table


def class_weights(counts: Ints) -> Ints:
    """Return how many times a row counts, for classes of these sizes, to nearly match the largest.

    Every weight is 1 unless a class has at most a third of the rows of the largest.
    """
    return np.asarray((counts.max() // counts - 1).clip(1, _MAX_WEIGHT), np.int64)


def row_weights(labels: NDArray[Any]) -> Ints:
    """Return the weight of each row's class."""
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return class_weights(counts)[classes]


def oversampled(weights: Ints) -> Ints:
    """Return the row numbers in order, each repeated as many times as its weight."""
    return np.repeat(np.arange(len(weights)), weights)


def decay_factor(labels: Ints, weights: Ints) -> float:
    """Return how many times the usual weight decay keeps a network from memorising repeated rows.

    For two classes it is the number of rows over Kish's effective sample size. It falls towards 1
    with more classes, whose boundaries a strong decay would blur. Equal weights give exactly 1.
    """
    loss = len(weights) * float((weights**2).sum()) / float(weights.sum()) ** 2
    return float(loss ** (1 / max(len(np.unique(labels)) - 1, 1)))


def crowding(points: Reals, labels: Ints, weights: Ints) -> Ints:
    """Return the rows of common classes that lie among the rows of a rare one.

    A learner that memorises rows gains nothing from repeats, so it leaves these out instead. A row
    of weight w claims its w nearest rows, but no more than its class has. So a rare class that
    stands apart claims only its own.
    """
    from sklearn.neighbors import NearestNeighbors

    claimed = np.zeros(len(labels), bool)
    for label in np.unique(labels[weights > 1]):
        rows = np.flatnonzero(labels == label)
        search = NearestNeighbors(n_neighbors=min(weights[rows[0]], len(rows)), algorithm="brute")
        claimed[search.fit(points).kneighbors(points[rows], return_distance=False)] = True
    return np.flatnonzero(claimed & (weights == 1))
