# SPDX-License-Identifier: Apache-2.0
"""Scores a model on held-out rows, and compares it with a constant prediction."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurocores.balance import row_weights
from neurocores.fixed import Ints, Reals
from neurocores.table.values import median

FOLDS = 5
FEW_ROWS = 300  # up to here each fold is held out in turn; beyond, only one

_STANDARD_ERRORS = 2  # by which one model must beat another
_MANY_ROWS = 10_000  # up to here all blocks of time are held out if the last lacks a class
_CELLS_AT_A_TIME = 2**20

Fit = Callable[[Reals, NDArray[Any]], Any]
"""A function that takes features and targets, and returns a fitted estimator."""


@dataclass(frozen=True, eq=False)
class Holdout:
    features: Reals
    target: NDArray[Any]  # floats to regress; anything else is labels
    folds: tuple[Ints, ...]  # the rows that are held out together
    order: Ints  # of all rows, shuffled
    missing: NDArray[np.bool_] | None = None  # the features that were filled in
    blocks: str = ""  # how the folds follow a clock, in words, if they do
    repeats: int = 0  # rows with the features of an earlier one
    balanced: bool = False  # each class counts the same in a score, however few its rows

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

    def with_balance(self) -> Self:
        """Return a holdout that scores by balanced accuracy if a class is rare."""
        return replace(self, balanced=not self.regresses and row_weights(self.target).max() > 1)

    def predictions(self, fit: Fit) -> NDArray[Any]:
        """Predict each held-out row with a model that was fitted without its fold."""
        answers = [fit(known, target).predict(held) for known, target, held in self.splits()]
        return np.concatenate(answers)

    def splits(self) -> Iterator[tuple[Reals, NDArray[Any], Reals]]:
        """Yield each fold's training features and targets, and its held-out features.

        A missing number is filled in again, from the fold's training rows alone.
        """
        for fold in self.folds:
            kept = self.order[~np.isin(self.order, fold)]
            known, held = self.features[kept], self.features[fold]
            if self.missing is not None:
                for at in np.flatnonzero(self.missing.any(axis=0)):
                    gaps = self.missing[:, at]
                    fill = median(known[~gaps[kept], at])
                    known[gaps[kept], at] = held[gaps[fold], at] = fill
            yield known, self.target[kept], held

    def guess(self) -> NDArray[Any]:
        """Return the best constant answer: the mean, or the commonest class."""
        truth = self.truth
        if self.regresses:
            return np.full_like(truth, (truth / self.unit).mean(axis=0) * self.unit)
        classes, counts = np.unique(truth, return_counts=True)
        return np.full_like(truth, classes[counts.argmax()])

    def score(self, predictions: NDArray[Any]) -> float:
        """Return the accuracy, plain or balanced, or R² for a regression."""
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
        wrong = np.asarray(predictions != self.truth, dtype=np.float64)
        if not self.balanced:
            return wrong
        _, classes, counts = np.unique(self.truth, return_inverse=True, return_counts=True)
        return np.asarray(wrong * counts.mean() / counts[classes])


def hold_out(
    features: Reals,
    target: NDArray[Any],
    seed: int,
    *,
    missing: NDArray[np.bool_] | None = None,
    clock: Reals | None = None,
) -> Holdout | None:
    """Split the rows into folds: blocks of time, or else stratified by class or by the target.

    Rows with equal features stay together, and the only sample of a class is never held out.
    Return None if too few rows are left to score.
    """
    order = np.random.default_rng(seed).permutation(len(target))
    first_output = target.reshape(len(target), -1)[:, 0]
    classes = np.unique(first_output, return_inverse=True)[1]
    regresses = target.dtype.kind == "f"
    groups = _equal_rows(features)
    leaders = order[np.unique(groups[order], return_index=True)[1]]  # whose fold a group takes
    can_leave = np.ones(len(leaders), dtype=bool)
    if not regresses:
        sizes = pd.Series(groups).groupby(classes).transform("nunique").to_numpy()
        can_leave[groups[sizes == 1]] = False
    ranked = order[np.argsort(classes[order], kind="stable")]
    ranked = ranked[can_leave[groups[ranked]]]
    dealt = ranked[leaders[groups[ranked]] == ranked]
    if len(dealt) < FOLDS:
        return None

    # A lone fold starts in the middle of its stride, clear of a quantity's two extremes.
    places, lone, blocks = np.zeros(len(target), np.int64), FOLDS // 2, ""
    places[dealt] = np.arange(len(dealt)) % FOLDS
    if clock is not None:
        places, blocks = _blocks_of_time(clock, None if regresses else classes)
        lone = FOLDS - 1
    folds = [ranked[places[leaders[groups[ranked]]] == at] for at in range(FOLDS)]
    needed = 2  # different targets in a lone fold
    if blocks and not regresses and len(target) <= _MANY_ROWS:
        needed = len(np.unique(classes[ranked]))
    if len(target) > FEW_ROWS and len(np.unique(classes[folds[lone]])) >= needed:
        folds = [folds[lone]]
    folds = [fold for fold in folds if len(fold) and len(np.unique(np.delete(classes, fold))) > 1]
    if not folds:
        return None
    holdout = Holdout(
        features, target, tuple(folds), order, missing, blocks, len(groups) - len(leaders)
    )
    return None if regresses and (holdout.truth == holdout.truth[0]).all() else holdout


def _blocks_of_time(clock: Reals, classes: Ints | None) -> tuple[Ints, str]:
    """Return each row's block, and a description. Rows of one instant share a block.

    If classes were recorded one after another, a block would hold classes that the others hardly
    have. Then each class's time is divided by itself.
    """

    def blocks(within: Ints) -> Ints:
        times = pd.Series(clock).groupby(within)
        earlier = times.rank(method="min") - 1
        return np.asarray(earlier * FOLDS // times.transform("size"), dtype=np.int64)

    whole = blocks(np.zeros(len(clock), np.int64))
    if classes is not None:
        spread = pd.Series(whole).groupby(classes).transform("nunique")
        if (spread < len(np.unique(whole)) - 1).mean() > 1 / FOLDS:
            return blocks(classes), "of each class's time"
    return whole, "of time"


def _equal_rows(features: Reals) -> Ints:
    """Number the rows from 0, so that equal ones have the same number. They are told by a hash."""
    width = features.shape[1]
    weights = np.random.default_rng(0).integers(2**64, size=width, dtype=np.uint64) | np.uint64(1)
    step = max(_CELLS_AT_A_TIME // width, 1)
    parts = (features[at : at + step] + 0.0 for at in range(0, len(features), step))  # -0 is 0
    hashes = [pd.util.hash_array(part.ravel()).reshape(-1, width) @ weights for part in parts]
    return np.asarray(pd.factorize(np.concatenate(hashes))[0], dtype=np.int64)
