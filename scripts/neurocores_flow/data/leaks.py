# SPDX-License-Identifier: Apache-2.0
"""Finds columns that give the target away, and would make any score too good."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurocores.fixed import Ints, Reals
from neurocores.table.encoding import CATEGORY, Encoding
from neurocores_flow.data.cells import listed

_MIN_ROWS, _MAX_ROWS = 20, 2000  # that are examined
_ROWS_A_VALUE = 4  # on average, for a column's values to be looked up
_UNEXPLAINED = 0.02  # of the best constant's errors, or of the variance of the target's ranks
_MAX_TERMS = 3  # of a sum that gives the target
_MAX_SUM_FEATURES = 100
_EXACT = 1e-3  # of the target's deviation


def leak_notes(encoding: Encoding, features: Reals, target: NDArray[Any]) -> Iterator[str]:
    """Yield a note if one column, or a sum of a few, all but settles the target."""
    rows = np.random.default_rng(0).permutation(len(target))[:_MAX_ROWS]
    features, target = features[rows], target[rows]
    truth = np.unique(target, return_inverse=True)[1]
    if len(rows) < _MIN_ROWS or not truth.any():
        return
    regresses, names = target.dtype.kind == "f", []
    for column, span in encoding.spans():
        values = features[:, span] @ np.arange(1, span.stop - span.start + 1)
        levels = np.unique(values, return_inverse=True)[1]
        in_order = _rises_with if regresses else _divides
        if _looks_up(levels, truth) or (column.kind != CATEGORY and in_order(levels, truth)):
            names.append(column.name)
    advice = "if that is not known when predicting, --drop it"
    if names:
        yield f"the target can be read from one column alone: {listed(names)}; {advice}"
    elif regresses and (terms := [encoding.feature_names[at] for at in _terms(features, target)]):
        yield f"the target is a weighted sum of {listed(terms)}; {advice}"


def _errors_allowed(truth: Ints) -> float:
    return float(_UNEXPLAINED * (len(truth) - np.bincount(truth).max()))


def _looks_up(levels: Ints, truth: Ints) -> bool:
    """Return whether each value of a column goes with one value of the target."""
    if (levels.max() + 1) * _ROWS_A_VALUE > len(levels):
        return False
    pairs, counts = np.unique(levels * len(truth) + truth, return_counts=True)
    right = np.zeros(levels.max() + 1, np.int64)
    np.maximum.at(right, pairs // len(truth), counts)
    return bool(len(truth) - right.sum() <= _errors_allowed(truth))


def _divides(levels: Ints, truth: Ints) -> bool:
    """Return whether each class has a range of the column to itself."""
    changes = np.count_nonzero(np.diff(truth[np.argsort(levels, kind="stable")]))
    has_rows = (truth.max() + 1) * _ROWS_A_VALUE <= len(truth)
    return bool(levels.any() and has_rows and changes <= truth.max() + 2 * _errors_allowed(truth))


def _rises_with(levels: Ints, truth: Ints) -> bool:
    """Return whether a column ranks the rows as the target does, or in reverse."""
    if not levels.any():
        return False
    correlation = np.corrcoef(pd.Series(levels).rank(), pd.Series(truth).rank())[0, 1]
    return bool(1 - correlation**2 < _UNEXPLAINED / 4)


def _terms(features: Reals, target: Reals) -> list[int]:
    """Return a few features, among others, of which the target is an exact linear function."""
    if features.shape[1] > min(_MAX_SUM_FEATURES, len(features) // _ROWS_A_VALUE):
        return []
    table = np.column_stack([features, target])
    table /= np.maximum(abs(table).max(axis=0), np.finfo(float).tiny)
    table -= table.mean(axis=0)
    table /= np.maximum(table.std(axis=0), np.finfo(float).eps)
    weights = np.linalg.lstsq(table[:, :-1], table[:, -1])[0]
    terms: list[int] = np.flatnonzero(abs(weights) > _EXACT).tolist()
    is_exact = (table[:, :-1] @ weights - table[:, -1]).std() < _EXACT
    return terms if is_exact and len(terms) <= min(_MAX_TERMS, len(weights) - 1) else []
