# SPDX-License-Identifier: Apache-2.0
"""The scikit-learn estimator for `nc_lvq`."""

import warnings
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from neurocores import progress
from neurocores.build import CoreBuild
from neurocores.errors import InputError
from neurocores.estimator import LearningClassifier
from neurocores.fixed import Format, Ints, Reals
from neurocores.lvq.build import MAX_SIZE, LvqBuild
from neurocores.lvq.model import LvqModel
from neurocores.scaling import Scaling

_RULES = ("margin", "lvq1")
_EPOCHS = 20
_MAX_DEFAULT_UPDATES = 200_000  # a large table needs fewer passes, and no more time
_MAX_UPDATES = 20_000_000  # that a user may ask for; their order is kept in memory


class LVQClassifier(LearningClassifier[LvqModel]):
    """A nearest-prototype classifier by Manhattan distance, for `nc_lvq`.

    Prototypes start from k-means within each class, and then learn by the core's integer rule.
    The step falls by a factor of 8 over the epochs.

    Parameters
    ----------
    prototypes : int
        Prototypes per class; fewer if a class has fewer rows, or the total would pass 1,024.
    rule : {"margin", "lvq1"}
        The learning rule.
    epochs : int or None
        Passes over the shuffled rows. None is 20, but at most 200,000 updates in all.
    width : int
        Bits of a feature.
    lanes : int
        Prototypes that the core compares at once. It never changes a result.
    whole_range : bool or None
        True keeps each feature's outliers, False saturates them, and None chooses by score.
    random_state : int, RandomState or None
        Seeds k-means and the order of the rows.

    Attributes
    ----------
    classes_ : ndarray
        The labels. A class in a frame is an index into these.

    Examples
    --------
    >>> LVQClassifier().fit([[0, 1], [1, 0]], ["a", "b"]).predict([[1, 0]]).tolist()
    ['b']
    """

    def __init__(
        self,
        *,
        prototypes: int = 4,
        rule: str = "margin",
        epochs: int | None = None,
        width: int = 16,
        lanes: int = 1,
        whole_range: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.prototypes = prototypes
        self.rule = rule
        self.epochs = epochs
        self.width = width
        self.lanes = lanes
        self.whole_range = whole_range
        self.random_state = random_state

    def params_to_fit_build(self, features: int, classes: int) -> dict[str, Any]:
        capacity = self.build().values()["PROTOTYPES"] // classes
        return {"prototypes": max(min(self.prototypes, capacity), 1)}

    def _fit(self, features: Reals, labels: Ints) -> None:
        random = self._start(features, labels)
        samples = self.frames(self.scaling_.codes(features), labels)
        order = self._order(len(samples), random)
        for step, rows in zip(self._steps(), np.array_split(order, 4), strict=True):
            self.model_.step = step
            self._learn(samples[rows])

    def _smallest_build(self) -> CoreBuild:
        return super()._smallest_build().with_values({"LEARN": 1})

    def _update_learning(self, changed: set[str]) -> None:
        if "rule" in changed:
            self._check_choice("rule", _RULES)
            if self.model_.margin != (self.rule == "margin"):
                self.model_.margin, self.model_.step = self.rule == "margin", self._steps()[-1]

    def _order(self, rows: int, random: np.random.RandomState) -> Ints:
        """Return the row of each update, over all epochs."""
        if self.epochs is None:
            updates = min(_EPOCHS * rows, _MAX_DEFAULT_UPDATES)
        else:
            self._check_range("epochs", 0, 100_000)
            updates = self.epochs * rows
            if updates > _MAX_UPDATES:
                raise InputError(
                    f"epochs is {self.epochs}, which makes {updates:,} updates from these rows; "
                    f"the maximum is {_MAX_UPDATES:,}"
                )
        progress.expect(updates)
        passes = [random.permutation(rows) for _ in range(-(-updates // rows))]
        return np.array(passes, dtype=np.int64).ravel()[:updates]

    def _steps(self) -> list[int]:
        """Return k for each quarter of training. Margin moves are 1/128 to 1/1024 of the range."""
        if self.rule == "margin":
            return [max(self.width - shift, 0) for shift in (7, 8, 9, 10)]
        return [5, 6, 7, 8]

    def _start(self, features: Reals, labels: Ints) -> np.random.RandomState:
        self._check_range("prototypes", 1, MAX_SIZE)
        self._check_choice("rule", _RULES)
        self._check_as(LvqBuild, "width", "lanes")
        rows = np.bincount(labels, minlength=len(self.classes_))
        counts = rows.clip(1, min(self.prototypes, max(MAX_SIZE // len(rows), 1)))
        if features.shape[1] > MAX_SIZE or counts.sum() > MAX_SIZE:
            raise InputError(
                f"nc_lvq holds {MAX_SIZE} features and {MAX_SIZE} prototypes, but this takes "
                f"{features.shape[1]} and {counts.sum()} ({len(counts)} classes)"
            )
        max_code = Format(self.width).max
        self.scaling_ = Scaling.of(self._without_outliers(features), -max_code, max_code)
        codes = self.scaling_.codes(features)
        random: np.random.RandomState = check_random_state(self.random_state)
        # A class that partial_fit has not met yet starts in the middle of all rows.
        centres = [
            _centres(codes[labels == label] if rows[label] else codes, count, random)
            for label, count in enumerate(counts)
        ]
        self.model_ = LvqModel(
            np.vstack(centres),
            np.repeat(np.arange(len(counts)), counts),
            self.width,
            margin=self.rule == "margin",
            step=self._steps()[0],
        )
        return random


def _centres(codes: Ints, count: int, random: np.random.RandomState) -> Ints:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # rows that repeat give equal centres
        means = KMeans(count, n_init=1, random_state=random).fit(codes.astype(float))
    return np.asarray(np.round(means.cluster_centers_), dtype=np.int64)
