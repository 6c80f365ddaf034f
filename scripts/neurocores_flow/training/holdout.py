"""Scores on rows that a model has not seen, beside a baseline's and a guess's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from neurocores.fixed import Ints, Reals

FOLDS = 5
FEW_ROWS = 300  # up to here each fold is held out in turn; beyond, only one

_BASELINE_ROWS = 20_000
_STANDARD_ERRORS = 2  # by which a model must beat a guess

Fit = Callable[[Reals, NDArray[Any]], Any]
"""From features and targets to something that predicts."""


@dataclass(frozen=True, eq=False)
class Holdout:
    features: Reals
    target: NDArray[Any]  # floats to regress; anything else is labels
    folds: tuple[Ints, ...]  # the rows that are held out together
    order: Ints  # of all rows, shuffled

    @property
    def regresses(self) -> bool:
        return self.target.dtype.kind == "f"

    @property
    def truth(self) -> NDArray[Any]:
        return self.target[np.concatenate(self.folds)]

    def predictions(self, fit: Fit) -> NDArray[Any]:
        """For each held-out row, from a model fitted without its fold."""
        answers = []
        for fold in self.folds:
            kept = self.order[~np.isin(self.order, fold)]
            answers.append(fit(self.features[kept], self.target[kept]).predict(self.features[fold]))
        return np.concatenate(answers)

    def baseline(self) -> NDArray[Any]:
        """The predictions of a linear model on standardised features."""
        unit = self._unit

        def fit(features: Reals, target: NDArray[Any]) -> Any:
            # The first row of each class stays, however rare the class is.
            rows = np.arange(min(len(target), _BASELINE_ROWS))
            if not self.regresses:
                rows = np.union1d(rows, np.unique(target, return_index=True)[1])
            last = RidgeCV() if self.regresses else LogisticRegression(max_iter=200)
            pipeline = make_pipeline(MaxAbsScaler(), StandardScaler(), last)
            return pipeline.fit(features[rows], target[rows] / unit if unit else target[rows])

        return self.predictions(fit) * unit if unit else self.predictions(fit)

    def guess(self) -> NDArray[Any]:
        """The best constant answer: the mean, or the commonest class."""
        truth = self.truth
        if self.regresses:
            return np.full_like(truth, (truth / self._unit).mean() * self._unit)
        classes, counts = np.unique(truth, return_counts=True)
        return np.full_like(truth, classes[counts.argmax()])

    def score(self, predictions: NDArray[Any]) -> float:
        """Accuracy, or R²."""
        loss = self._losses(predictions).mean()
        return float(1 - (loss / self._losses(self.guess()).mean() if self.regresses else loss))

    def beats_guessing(self, predictions: NDArray[Any]) -> bool:
        """By more than chance explains, or by half the guess's loss."""
        guessed = self._losses(self.guess())
        gains = guessed - self._losses(predictions)
        noise = _STANDARD_ERRORS * gains.std() / np.sqrt(len(gains))
        return bool(gains.mean() > min(noise, guessed.mean() / 2) or not (guessed - gains).any())

    @property
    def _unit(self) -> float:
        """Of a quantity, so that its squares neither overflow nor vanish; 0 for labels."""
        return float(abs(self.target).max()) if self.regresses else 0

    def _losses(self, predictions: NDArray[Any]) -> Reals:
        if self.regresses:
            return np.asarray((predictions / self._unit - self.truth / self._unit) ** 2)
        return np.asarray(predictions != self.truth, dtype=np.float64)


def hold_out(features: Reals, target: NDArray[Any], seed: int) -> Holdout | None:
    """Each fold has its share of each class, or of each part of a quantity's range.

    The only row of a class is never held out. None if too few rows are left to score.
    """
    order = np.random.default_rng(seed).permutation(len(target))
    _, classes, counts = np.unique(target, return_inverse=True, return_counts=True)
    ranked = order[np.argsort(classes[order], kind="stable")]
    if target.dtype.kind != "f":
        ranked = ranked[counts[classes[ranked]] > 1]
    if len(ranked) < FOLDS:
        return None
    # A lone fold starts in the middle of its stride, clear of a quantity's two extremes.
    starts = range(FOLDS) if len(target) <= FEW_ROWS else [FOLDS // 2]
    holdout = Holdout(features, target, tuple(ranked[at::FOLDS] for at in starts), order)
    return None if holdout.regresses and len(np.unique(holdout.truth)) == 1 else holdout
