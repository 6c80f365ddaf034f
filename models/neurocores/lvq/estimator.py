"""`LVQClassifier`."""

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
    """Nearest prototype by Manhattan distance, trained with the integer lessons of `nc_lvq`.

    The prototypes start from k-means within each class. Over the epochs the step falls by 8 times.

    prototypes: for each class; fewer for a class with fewer rows, or past 1,024 in all.
    rule: "margin" or "lvq1".
    epochs: passes over the shuffled rows. None: 20, but at most 200,000 lessons in all.
    width: bits of a feature.
    lanes: the core's parallelism. It changes no result.
    whole_range: True never saturates a feature's far values, and False always does.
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
        room = self.build().values()["PROTOTYPES"] // classes
        return {"prototypes": max(min(self.prototypes, room), 1)}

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
                    f"the most is {_MAX_UPDATES:,}"
                )
        progress.expect(updates)
        passes = [random.permutation(rows) for _ in range(-(-updates // rows))]
        return np.array(passes, dtype=np.int64).ravel()[:updates]

    def _steps(self) -> list[int]:
        """k in each quarter of the training. A stride is 1/128 to 1/1024 of a feature's range."""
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
        most = Format(self.width).max
        self.scaling_ = Scaling.of(self._typical(features), -most, most)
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
