# SPDX-License-Identifier: Apache-2.0
"""Fits an estimator to a table: on part of its rows for a score, and then on all."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from neurocores import progress
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Reals
from neurocores.holdout import Holdout, hold_out
from neurocores_flow.data import Rows
from neurocores_flow.data.cells import quoted
from neurocores_flow.training.baseline import baseline_predictions


@dataclass(frozen=True, eq=False)
class HeldOutPredictions:
    """The integer model's and the baseline's predictions for the held-out rows."""

    holdout: Holdout
    predictions: NDArray[Any]
    baseline: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Trained:
    estimator: CoreEstimator[Any]  # fitted on all rows
    trial: HeldOutPredictions | None  # None with no target, or too few rows


def holdout_of(rows: Rows, seed: int) -> Holdout | None:
    """Return the folds on which a model is scored. Refuse a table with nothing to learn."""
    _check(rows)
    if rows.target is None:
        return None
    return hold_out(rows.features, rows.target, seed, missing=rows.missing, clock=rows.clock)


def train(
    template: CoreEstimator[Any],
    rows: Rows,
    *,
    seed: int,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Trained:
    holdout = holdout_of(rows, seed)
    if holdout and getattr(template, "balance", False):
        holdout = holdout.with_balance()
    fits, index = 1 + (len(holdout.folds) if holdout else 0), count()

    def fit(features: Reals, target: NDArray[Any] | None, **params: Any) -> Any:
        with progress.part(next(index), fits):
            return clone(template).set_params(**params).fit(features, target)

    with warnings.catch_warnings(), progress.watching(on_progress):
        warnings.simplefilter("ignore", ConvergenceWarning)  # of the baseline
        warnings.filterwarnings("ignore", "The number of unique classes")  # the report has its own
        estimator, trial = fit(rows.features, rows.target), None
        if holdout:
            # The folds treat outliers as the model that is saved does, and need not choose again.
            fit_fold = partial(fit, whole_range=not estimator.saturated_.any())
            trial = HeldOutPredictions(
                holdout, holdout.predictions(fit_fold), baseline_predictions(holdout)
            )
    rows.name_columns(estimator)
    return Trained(estimator, trial)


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
