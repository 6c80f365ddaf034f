"""Fits an estimator to a table: on part of its rows for a score, and then on all."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Reals
from neurocores.progress import watching
from neurocores_flow.data import Rows
from neurocores_flow.data.cells import quoted
from neurocores_flow.training.holdout import Holdout, hold_out
from neurocores_flow.training.tails import heavy_tailed, without_tails

_WORTH_SATURATING = 0.01  # of the score


@dataclass(frozen=True, eq=False)
class Trial:
    """What the integer model and the baseline said of the held-out rows."""

    holdout: Holdout
    predictions: NDArray[Any]
    baseline: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Trained:
    estimator: CoreEstimator[Any]  # fitted on all rows
    trial: Trial | None  # None with no target, or too few rows
    saturated: NDArray[np.bool_]  # [feature], whether its far values are left out of its range


def train(
    template: CoreEstimator[Any],
    rows: Rows,
    *,
    seed: int,
    whole_range: bool = False,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Trained:
    _check(rows)
    holdout = None if rows.target is None else hold_out(rows.features, rows.target, seed)
    heavy = heavy_tailed(rows.features) & (not whole_range)
    choices = [False, True] if heavy.any() else [False]
    fits, done = 1 + (len(holdout.folds) * len(choices) if holdout else 0), 0

    def fit(features: Reals, target: NDArray[Any] | None, *, saturate: bool) -> Any:
        nonlocal done
        with watching(lambda share: on_progress((done + share) / fits)):
            fitted = clone(template).fit(without_tails(features) if saturate else features, target)
        done += 1
        on_progress(done / fits)
        return fitted

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # of the baseline
        warnings.filterwarnings("ignore", "The number of unique classes")  # the report has its own
        trial, saturate = None, choices[-1]
        if holdout:
            answers = [holdout.predictions(partial(fit, saturate=each)) for each in choices]
            saturate = holdout.score(answers[-1]) > holdout.score(answers[0]) + _WORTH_SATURATING
            trial = Trial(holdout, answers[saturate], holdout.baseline())
        estimator = fit(rows.features, rows.target, saturate=saturate)
    rows.name_columns(estimator)
    return Trained(estimator, trial, heavy & saturate)


def _check(rows: Rows) -> None:
    if len(rows.features) < 2:
        raise InputError(f"the table has one row, at line {rows.lines[0]}; training takes more")
    if rows.target is not None and (rows.target == rows.target[0]).all():
        name = f", {quoted(rows.target_name)}," if rows.target_name else ""
        raise InputError(
            f"the target{name} is {quoted(rows.target[0])} in every row, so there is nothing to "
            "learn; name another --target"
        )
    if (rows.features == rows.features[0]).all():
        raise InputError("every feature is constant, so there is nothing to learn from")
