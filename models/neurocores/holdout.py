# SPDX-License-Identifier: Apache-2.0
"""Scores a model on held-out rows, and compares it with a constant prediction."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.fixed import Ints, Reals

FOLDS = 5
FEW_ROWS = 300  # up to here each fold is held out in turn; beyond, only one

_STANDARD_ERRORS = 2  # by which one model must beat another

Fit = Callable[[Reals, NDArray[Any]], Any]
"""A function that takes features and targets, and returns a fitted estimator."""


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
    def rows(self) -> Ints:
        """Return the indices of the held-out rows, in the order of `truth` and `predictions`."""
        return np.concatenate(self.folds)

    @property
    def truth(self) -> NDArray[Any]:
        return self.target[self.rows]

    def predictions(self, fit: Fit) -> NDArray[Any]:
        """Predict each held-out row with a model that was fitted without its fold."""
        answers = []
        for fold in self.folds:
            kept = self.order[~np.isin(self.order, fold)]
            answers.append(fit(self.features[kept], self.target[kept]).predict(self.features[fold]))
        return np.concatenate(answers)

    def guess(self) -> NDArray[Any]:
        """Return the best constant answer: the mean, or the commonest class."""
        truth = self.truth
        if self.regresses:
            return np.full_like(truth, (truth / self.unit).mean(axis=0) * self.unit)
        classes, counts = np.unique(truth, return_counts=True)
        return np.full_like(truth, classes[counts.argmax()])

    def score(self, predictions: NDArray[Any]) -> float:
        """Return the accuracy, or R² for a regression."""
        loss = self._losses(predictions).mean()
        return float(1 - (loss / self._losses(self.guess()).mean() if self.regresses else loss))

    def beats(self, predictions: NDArray[Any], others: NDArray[Any]) -> bool:
        """Return whether `predictions` are better than `others` by more than chance explains."""
        gains = self._losses(others) - self._losses(predictions)
        return bool(gains.mean() > _STANDARD_ERRORS * gains.std() / np.sqrt(len(gains)))

    def beats_guessing(self, predictions: NDArray[Any]) -> bool:
        """Return whether the predictions beat the best constant, or at least halve its loss."""
        guess, loss = self.guess(), self._losses(predictions).mean()
        return self.beats(predictions, guess) or not loss or loss < self._losses(guess).mean() / 2

    @property
    def unit(self) -> float:
        """Return the target's magnitude, which keeps its squares in range; 0 for labels."""
        return float(abs(self.target).max()) if self.regresses else 0

    def _losses(self, predictions: NDArray[Any]) -> Reals:
        if self.regresses:
            squares = (predictions / self.unit - self.truth / self.unit) ** 2
            return np.asarray(squares.reshape(len(squares), -1).sum(axis=1))
        return np.asarray(predictions != self.truth, dtype=np.float64)


def hold_out(features: Reals, target: NDArray[Any], seed: int) -> Holdout | None:
    """Split the rows into folds, stratified by class or by the target's value.

    The only row of a class is never held out. Return None if too few rows are left to score.
    """
    order = np.random.default_rng(seed).permutation(len(target))
    first_output = target.reshape(len(target), -1)[:, 0]
    _, classes, counts = np.unique(first_output, return_inverse=True, return_counts=True)
    ranked = order[np.argsort(classes[order], kind="stable")]
    if target.dtype.kind != "f":
        ranked = ranked[counts[classes[ranked]] > 1]
    if len(ranked) < FOLDS:
        return None
    # A lone fold starts in the middle of its stride, clear of a quantity's two extremes.
    starts = range(FOLDS) if len(target) <= FEW_ROWS else [FOLDS // 2]
    holdout = Holdout(features, target, tuple(ranked[at::FOLDS] for at in starts), order)
    return None if holdout.regresses and (holdout.truth == holdout.truth[0]).all() else holdout
