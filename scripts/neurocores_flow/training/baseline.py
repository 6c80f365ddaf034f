# SPDX-License-Identifier: Apache-2.0
"""scikit-learn's models in floating point, to set beside a core's score."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from threadpoolctl import threadpool_limits

from neurocores.balance import row_weights
from neurocores.fixed import Reals
from neurocores.holdout import Holdout

_MAX_ROWS = 20_000


def scores(holdout: Holdout) -> dict[str, float]:
    """Return the held-out scores of a linear model, of gradient boosting and of a constant."""
    with warnings.catch_warnings(), threadpool_limits(1):
        warnings.simplefilter("ignore")  # of convergence and of rare classes
        linear, boosted = (baseline_predictions(holdout, boosting=each) for each in (False, True))
    return {
        f"{'ridge' if holdout.regresses else 'logistic'} regression": holdout.score(linear),
        "gradient boosting": holdout.score(boosted),
        "constant": holdout.score(holdout.guess()),
    }


def baseline_predictions(holdout: Holdout, *, boosting: bool = False) -> NDArray[Any]:
    """Predict the held-out rows by logistic or ridge regression, or by gradient boosting."""
    unit = holdout.unit

    def fit(features: Reals, target: NDArray[Any]) -> Any:
        rows = np.arange(min(len(target), _MAX_ROWS))
        if not holdout.regresses:  # the first row of each class stays, however rare the class is
            rows = np.union1d(rows, np.unique(target, return_index=True)[1])
        last = RidgeCV() if holdout.regresses else LogisticRegression(max_iter=200)
        if boosting:
            kind = (
                HistGradientBoostingRegressor
                if holdout.regresses
                else HistGradientBoostingClassifier
            )
            leaf = int(np.clip(len(rows) // 20, 1, 20))  # the default of 20 is for large tables
            last = kind(min_samples_leaf=leaf, early_stopping=False, random_state=0)
        pipeline = make_pipeline(MaxAbsScaler(), StandardScaler(), last)
        weights = row_weights(target[rows]) if holdout.balanced else None
        options = {f"{pipeline.steps[-1][0]}__sample_weight": weights}
        return pipeline.fit(
            features[rows], target[rows] / unit if unit else target[rows], **options
        )

    return holdout.predictions(fit) * unit if unit else holdout.predictions(fit)
