# SPDX-License-Identifier: Apache-2.0
"""A linear model in floating point, to set beside a core's score."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from neurocores.fixed import Reals
from neurocores.holdout import Holdout

_MAX_ROWS = 20_000


def baseline_predictions(holdout: Holdout) -> NDArray[Any]:
    """Predict the held-out rows by logistic or ridge regression on standardised features."""
    unit = holdout.unit

    def fit(features: Reals, target: NDArray[Any]) -> Any:
        rows = np.arange(min(len(target), _MAX_ROWS))
        if not holdout.regresses:  # the first row of each class stays, however rare the class is
            rows = np.union1d(rows, np.unique(target, return_index=True)[1])
        last = RidgeCV() if holdout.regresses else LogisticRegression(max_iter=200)
        pipeline = make_pipeline(MaxAbsScaler(), StandardScaler(), last)
        return pipeline.fit(features[rows], target[rows] / unit if unit else target[rows])

    return holdout.predictions(fit) * unit if unit else holdout.predictions(fit)
