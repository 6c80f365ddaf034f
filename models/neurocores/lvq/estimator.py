# SPDX-License-Identifier: Apache-2.0
"""The scikit-learn estimator for `nc_lvq`."""

import warnings
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from neurocores import progress
from neurocores.balance import oversampled
from neurocores.classifier import LearningClassifier
from neurocores.core import Records
from neurocores.errors import InputError
from neurocores.fixed import Format, Ints, Reals
from neurocores.lvq.build import MAX_SIZE, LvqBuild
from neurocores.lvq.model import LvqModel
from neurocores.reserved import Labels
from neurocores.scaling import Scaling

_RULES = ("margin", "lvq1")
_EPOCHS = 20
_MAX_DEFAULT_UPDATES = 200_000  # a large table needs fewer passes, and no more time
_MAX_UPDATES = 20_000_000  # that a user may ask for; their order is kept in memory
_MIN_WIDTH_TO_RESERVE = 8
_RESERVE_SHIFT = 6  # a move is 2**-this of the codes, while a reserved prototype has far to go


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
    balance : bool
        Whether the rows of a rare class count for more in `fit`, so that it is not ignored.
    reserve : label or tuple of labels
        Classes that have no rows yet. The core has room for each, and predicts it only once learnt.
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
        balance: bool = True,
        reserve: Labels = None,
        whole_range: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.prototypes = prototypes
        self.rule = rule
        self.epochs = epochs
        self.width = width
        self.lanes = lanes
        self.balance = balance
        self.reserve = reserve
        self.whole_range = whole_range
        self.random_state = random_state

    def params_to_fit_build(self, features: int, classes: int) -> dict[str, Any]:
        capacity = self.build().values()["PROTOTYPES"] // classes
        return {"prototypes": max(min(self.prototypes, capacity), 1)}

    def class_scores(self, results: Records) -> Reals:
        return self._winner_scores(results, 1 - results["distance"] / self._distance_bound())

    def score_text(self) -> str:
        return (
            f"The class `label` scores 1 - `distance` / {self._distance_bound()}, and every other "
            "class 0. The core gives no distance to the runner-up, so this says how typical a "
            "sample is of its class, not how far it is from a boundary."
        )

    def _distance_bound(self) -> int:
        return int(self.model_.prototypes.shape[1]) << int(self.model_.width)

    def _fit(self, features: Reals, labels: Ints) -> None:
        random = self._start(features, labels)
        samples = self.frames(self.scaling_.codes(features), labels)
        order = self._order(len(samples), oversampled(self._row_weights(labels)), random)
        for step, rows in zip(self._steps(), np.array_split(order, 4), strict=True):
            self.model_.step = step
            self._learn(samples[rows])
        self._park(self._unmet_reserved(labels))

    def _park(self, reserved: Ints) -> None:
        """Put the prototypes of these classes where they never win, and let them move quickly.

        The features span half of the codes. The mirror image of a prototype in a corner of that
        span is no nearer to any sample than the prototype is, and loses a tie by its index.
        """
        model = self.model_
        if (parked := np.isin(model.labels, reserved)).any():
            corner = self.scaling_.most
            others = model.prototypes[~parked]
            outermost = others[abs(abs(others) - corner).sum(axis=1).argmin()]
            mirrored = corner + abs(corner - abs(outermost))
            model.prototypes[parked] = np.where(outermost < 0, -mirrored, mirrored)
            model.step = self.width - _RESERVE_SHIFT

    def _update_learning(self, changed: set[str]) -> None:
        if "rule" in changed:
            self._check_choice("rule", _RULES)
            if self.model_.margin != (self.rule == "margin"):
                self.model_.margin, self.model_.step = self.rule == "margin", self._steps()[-1]

    def _order(self, rows: int, pool: Ints, random: np.random.RandomState) -> Ints:
        """Return the row of each update, over all epochs, drawn from the row numbers in `pool`."""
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
        passes = [random.permutation(pool) for _ in range(-(-updates // len(pool)))]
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
        max_code, reserved = Format(self.width).max, self._unmet_reserved(labels)
        if reserved.size:
            if self.rule != "margin" or self.width < _MIN_WIDTH_TO_RESERVE:
                raise InputError(
                    "to learn a reserved class takes rule=margin and a width of at least "
                    f"{_MIN_WIDTH_TO_RESERVE}"
                )
            max_code //= 2  # the reserved prototypes wait in the other half of the codes
        self.scaling_ = Scaling.of(self._without_outliers(features), -max_code, max_code)
        codes = self.scaling_.codes(features)
        random: np.random.RandomState = check_random_state(self.random_state)
        # A class that partial_fit has not met yet starts in the middle of all rows.
        classes = np.append(np.setdiff1d(range(len(counts)), reserved), reserved)
        centres = [
            _centres(codes[labels == label] if rows[label] else codes, counts[label], random)
            for label in classes
        ]
        self.model_ = LvqModel(
            np.vstack(centres),
            np.repeat(classes, counts[classes]),
            self.width,
            margin=self.rule == "margin",
            step=self._steps()[0],
        )
        self._park(reserved)
        return random


def _centres(codes: Ints, count: int, random: np.random.RandomState) -> Ints:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # rows that repeat give equal centres
        means = KMeans(count, n_init=1, random_state=random).fit(codes.astype(float))
    return np.asarray(np.round(means.cluster_centers_), dtype=np.int64)
