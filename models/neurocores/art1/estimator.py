# SPDX-License-Identifier: Apache-2.0
"""scikit-learn estimators that learn as `nc_art1` does."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from neurocores import progress
from neurocores.art1 import vigilance as choose_vigilance
from neurocores.art1.build import MAX_CATEGORIES, MAX_INPUTS, Art1Build
from neurocores.art1.model import Art1Model
from neurocores.art1.search import NO_CATEGORY, Outcome, vigilance_code
from neurocores.balance import crowding
from neurocores.classifier import CoreClassifier
from neurocores.core import Records
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Ints, Reals
from neurocores.frames import NO_LABEL
from neurocores.reserved import Labels
from neurocores.scaling import Scaling

_DEFAULT_LEVELS = 16
_MAX_EPOCHS = 1000

# Spare capacity: new and drifting rows commonly need 2 to 8 times the categories of `fit`.
_GROWTH = 4
_MIN_CAPACITY = 128

_DETECTOR_CATEGORIES = 512
_HELD_OUT = 3  # one normal row in so many sets a detector's vigilance
_MAX_FALSE_ALARMS = 0.5


class _ArtEstimator(CoreEstimator[Art1Model]):
    vigilance: float | None
    categories: int | None
    levels: int | None
    epochs: int

    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        """Return samples in thermometer code: a code of k becomes k ones and then zeros."""
        bits = codes[:, :, None] > np.arange(self.scaling_.most)
        patterns = bits.reshape(len(codes), self.model_.inputs)
        return self.model_.samples(patterns, NO_LABEL if labels is None else labels)

    def fit_warnings(self) -> list[str]:
        if not self.out_of_categories_:
            return []
        more = "" if self.categories is None else ", or --set more categories"
        return [
            f"the model ran out of categories at {self.n_categories_:,}, so some rows were "
            f"not learnt; --set a lower vigilance{more}"
        ]

    def params_to_fit_build(self, features: int, classes: int) -> dict[str, Any]:
        built = self.build().values()
        levels = min(self.levels or self._default_levels(), built["INPUTS"] // features + 1)
        return {"categories": built["CATEGORIES"], "levels": max(levels, 2)}

    def use_learnt(self, model: Art1Model, results: Records | None = None) -> None:
        if results is None:  # the core keeps no count of the rows that it turned down
            self.out_of_categories_ |= model.committed == model.categories
        else:
            self.out_of_categories_ |= bool((results["outcome"] == Outcome.FULL).any())
        self.n_iter_, self.n_categories_ = 1, model.committed
        super().use_learnt(model, results)

    def _update_learning(self, changed: set[str]) -> None:
        if "vigilance" in changed and self.vigilance is not None:
            self._check_range("vigilance", 0, 1, whole=False)
            self.model_.vigilance = vigilance_code(float(self.vigilance))
        if "categories" in changed and self.categories is not None:
            self._check_range("categories", 1, MAX_CATEGORIES)
            built = dict(getattr(self, "deployed_build_", ())).get("CATEGORIES", MAX_CATEGORIES)
            self.model_.categories = min(max(int(self.categories), self.model_.committed), built)

    def _start(
        self, features: Reals, *, complement: bool, supervised: bool, headroom: bool = False
    ) -> None:
        if supervised or self.vigilance is not None:
            self._check_range("vigilance", 0, 1, whole=False)
        self._check_range("epochs", 1, _MAX_EPOCHS)
        self._check_as(Art1Build, "lanes")
        if self.categories is not None:
            self._check_range("categories", 1, MAX_CATEGORIES)
        self.scaling_ = self._scaling(features, headroom=headroom)
        self.model_ = Art1Model(
            inputs=features.shape[1] * self.scaling_.most,
            categories=int(self.categories or MAX_CATEGORIES),
            vigilance=vigilance_code(float(self.vigilance or 0)),
            complement=complement,
            supervised=supervised,
        )
        self.out_of_categories_ = False

    def _scaling(self, features: Reals, *, headroom: bool) -> Scaling:
        """Return the scaling. With headroom, the rows span only the middle half of each range."""
        count = features.shape[1]
        if count > MAX_INPUTS:
            raise InputError(f"there are {count} features; the core takes at most {MAX_INPUTS}")
        max_levels = MAX_INPUTS // count + 1
        if self.levels is not None:
            self._check_range("levels", 2, max_levels)
        if ((features == 0) | (features == 1)).all():
            return Scaling(np.zeros(count), np.ones(count), 0, 1)
        levels = int(self.levels or min(self._default_levels(), max_levels))
        scaling = Scaling.of(self._without_outliers(features), 0, levels - 1)
        if not headroom:
            return scaling
        room = scaling.high / 2 - scaling.low / 2
        room = np.where(room > 0, room, np.maximum(abs(scaling.low), 1))  # a constant may change
        with np.errstate(over="ignore"):
            low, high = np.nan_to_num([scaling.low - room, scaling.high + room])
        return replace(scaling, low=low, high=high)

    def _default_levels(self) -> int:
        return _DEFAULT_LEVELS

    def _run_epochs(self, samples: Records, epochs: int) -> Records:
        """Train until an epoch changes nothing, or for `epochs`. Return the last results."""
        model = self.model_
        progress.expect(epochs * len(samples))
        self.n_iter_ = 0
        while True:
            before, results = model.templates, self._learn(samples)
            self.n_iter_ += 1
            self.out_of_categories_ |= bool((results["outcome"] == Outcome.FULL).any())
            if self.n_iter_ == epochs or np.array_equal(before, model.templates):
                break
        self.n_categories_ = model.committed
        return results

    def _fit_and_size(self, samples: Records) -> Records:
        """Run the epochs of `fit`, then choose the category capacity unless the user did."""
        results = self._run_epochs(samples, self.epochs)
        wanted = max(_GROWTH * self.model_.committed, _MIN_CAPACITY)
        roomy = min(1 << (wanted - 1).bit_length(), MAX_CATEGORIES)
        self.model_.categories = int(self.categories or roomy)
        return results

    def _learn_online(self, samples: Records) -> Records:
        """Run one pass within the core's capacity, and warn if a default capacity runs out."""
        results = self._run_epochs(samples, epochs=1)
        if self.categories is None and (results["outcome"] == Outcome.FULL).any():
            warnings.warn(
                f"all {self.model_.categories} categories are in use, so some rows were not "
                f"learnt; set_params(categories=N) makes room for up to {MAX_CATEGORIES}",
                stacklevel=3,
            )
        return results


class ART1(ClusterMixin, _ArtEstimator):
    """ART-1 clustering and anomaly detection, for `nc_art1`.

    Parameters
    ----------
    vigilance : float or None
        The minimum fraction of a pattern's ones that its template must have, from 0 to 1. A higher
        value gives more and tighter categories. With a number, rows are learnt in the order given.
        With None, `fit` puts neighbouring rows together, and chooses it for the best silhouette.
    false_alarms : float or None
        A share such as 0.01 makes an anomaly detector from normal rows: `predict` gives -1 for an
        anomaly, and for about this share of new normal rows. It chooses the vigilance.
    categories : int or None
        The maximum number of categories. With None, `fit` may use 1,024, and then sizes the core
        for at least four times those in use; a model that `partial_fit` starts gets 1,024.
    complement : bool
        Whether to use complement coding. Without it, a pattern merges with its subsets.
    levels : int or None
        Levels of a feature's thermometer code, which takes `levels - 1` bits. None is 16, or as
        many as fit 2,032 inputs. A table of only 0 and 1 is used as it is.
    epochs : int
        The maximum passes of `fit`, which stops after one that changes nothing.
    lanes : int
        Templates that the core compares at once. It never changes a result.
    whole_range : bool or None
        True keeps each feature's outliers. Otherwise they saturate.

    Attributes
    ----------
    labels_ : ndarray
        Each row's category, or -1 if no category accepted it.
    vigilance_ : float
        The vigilance that `fit` used or chose.
    n_categories_ : int
        The number of categories in use.
    out_of_categories_ : bool
        Whether a row has needed a new category when none was left.

    Examples
    --------
    >>> ART1().fit_predict([[0, 1], [1, 0], [0, 1]]).tolist()
    [0, 1, 0]
    """

    def __init__(
        self,
        *,
        vigilance: float | None = None,
        false_alarms: float | None = None,
        categories: int | None = None,
        complement: bool = True,
        levels: int | None = None,
        epochs: int = 10,
        lanes: int = 1,
        whole_range: bool | None = None,
    ) -> None:
        self.vigilance = vigilance
        self.false_alarms = false_alarms
        self.categories = categories
        self.complement = complement
        self.levels = levels
        self.epochs = epochs
        self.lanes = lanes
        self.whole_range = whole_range

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn in one pass, as the core does. The first call fixes each feature's range."""
        if hasattr(self, "model_"):
            features = self._features(X)
        else:
            features, _ = self._training_data(X, None)
            if self.false_alarms is not None:
                raise InputError("false_alarms needs all the normal rows at once; call fit")
            self._start_unsupervised(features)
            if self.vigilance is None:
                codes = self.scaling_.codes(features)
                self._use_vigilance(
                    choose_vigilance.for_clusters(self.model_, self.frames(codes), codes)
                )
        self.labels_ = self.decode(self._learn_online(self.frames(self.scaling_.codes(features))))
        return self

    def fit_warnings(self) -> list[str]:
        held = len(self.labels_) // _HELD_OUT
        if self.false_alarms is None or self.false_alarms * (held + 1) >= 1:
            return super().fit_warnings()
        few = (
            f"{len(self.labels_):,} rows are too few for false_alarms={self.false_alarms:g}; "
            f"expect up to {1 / (held + 1):.2g}"
        )
        return [*super().fit_warnings(), few]

    def use_learnt(self, model: Art1Model, results: Records | None = None) -> None:
        super().use_learnt(model, results)
        self.labels_ = np.zeros(0, np.int64) if results is None else self.decode(results)

    def decode(self, results: Records) -> NDArray[Any]:
        categories = results["category"].astype(np.int64)
        return np.where(categories == NO_CATEGORY, -1, categories)

    def _training_data(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Reals, None]:
        self._reset_fitted(None)
        return validate_data(self, X, dtype=np.float64), None

    def _fit(self, features: Reals, target: None) -> None:
        if self.false_alarms is not None:
            self._fit_detector(features)
        elif self.vigilance is None:
            self._fit_clusters(features)
        else:
            self._start_unsupervised(features)
            self.labels_ = self.decode(
                self._fit_and_size(self.frames(self.scaling_.codes(features)))
            )

    def _fit_clusters(self, features: Reals) -> None:
        """Choose a vigilance, learn, and number the categories by their first rows."""
        self._start_unsupervised(features)
        model, codes = self.model_, self.scaling_.codes(features)
        samples, order = self.frames(codes), choose_vigilance.neighbours_together(codes)
        self._use_vigilance(choose_vigilance.for_clusters(model, samples[order], codes[order]))
        self._fit_and_size(samples[order])
        used = pd.unique(self.decode(model.answer(samples)))
        used = used[used >= 0]
        model.templates, model.labels = model.templates[used], model.labels[used]
        self.labels_, self.n_categories_ = self.decode(model.answer(samples)), len(used)

    def _fit_detector(self, features: Reals) -> None:
        """Learn tight categories from most rows, and then relax the vigilance to pass the rest."""
        self._check_range("false_alarms", 0, _MAX_FALSE_ALARMS, whole=False)
        if self.vigilance is not None:
            raise InputError("false_alarms chooses the vigilance; give only one of the two")
        if len(features) < _HELD_OUT:
            raise InputError(f"false_alarms needs at least {_HELD_OUT} rows")
        order = np.random.RandomState(0).permutation(len(features))
        held, learnt = np.split(order, [len(order) // _HELD_OUT])
        self._start_unsupervised(features[learnt])
        model, samples = self.model_, self.frames(self.scaling_.codes(features))
        blank = replace(model, categories=int(self.categories or _DETECTOR_CATEGORIES))
        self._use_vigilance(choose_vigilance.tightest(blank, samples[learnt]))
        self._fit_and_size(samples[learnt])
        share = float(self.false_alarms or 0)
        self._use_vigilance(choose_vigilance.for_false_alarms(model, samples[held], share))
        self.labels_ = self.decode(model.answer(samples))

    def _use_vigilance(self, vigilance: float) -> None:
        self.vigilance_, self.model_.vigilance = vigilance, vigilance_code(vigilance)

    def _default_levels(self) -> int:
        """Return twice the levels for a detector, whose normal rows span only half of them."""
        return _DEFAULT_LEVELS if self.false_alarms is None else 2 * _DEFAULT_LEVELS - 1

    def _start_unsupervised(self, features: Reals) -> None:
        if self.complement not in (False, True):
            raise InputError(f"complement is {self.complement!r}; it must be True or False")
        detects = self.false_alarms is not None  # an anomaly must not saturate to a normal code
        self._start(features, complement=bool(self.complement), supervised=False, headroom=detects)
        self.vigilance_ = float(self.vigilance or 0)


class ARTMAPClassifier(CoreClassifier[Art1Model], _ArtEstimator):
    """ART-1 with complement coding, a label for each category and match tracking, for `nc_art1`.

    Parameters
    ----------
    vigilance : float
        The vigilance at which each training sample's search starts, from 0 to 1.
    categories, levels, epochs, lanes : int
        As in `ART1`.
    balance : bool
        Whether the rows of a rare class count for more in `fit`, so that it is not ignored.
    reserve : label or tuple of labels
        Classes that have no rows yet. The core has room for each, and predicts it only once learnt.
    whole_range : bool or None
        True keeps each feature's outliers, False saturates them, and None chooses by score.
    random_state : int, RandomState or None
        Seeds the order of the rows in `fit`. One row of each class goes first.

    Attributes
    ----------
    n_categories_ : int
        The number of categories in use.
    out_of_categories_ : bool
        Whether a row has needed a new category when none was left.

    Examples
    --------
    >>> ARTMAPClassifier().fit([[0, 1], [1, 0]], ["a", "b"]).predict([[1, 0]]).tolist()
    ['b']
    """

    def __init__(
        self,
        *,
        vigilance: float = 0.75,
        categories: int | None = None,
        levels: int | None = None,
        epochs: int = 1,
        lanes: int = 1,
        balance: bool = True,
        reserve: Labels = None,
        whole_range: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.vigilance = vigilance
        self.categories = categories
        self.levels = levels
        self.epochs = epochs
        self.lanes = lanes
        self.balance = balance
        self.reserve = reserve
        self.whole_range = whole_range
        self.random_state = random_state

    def use_learnt(self, model: Art1Model, results: Records | None = None) -> None:
        if (label := model.labels.max(initial=0)) >= len(self.classes_):
            raise InputError(
                f"a category has the label {label}, and there are {len(self.classes_)} classes"
            )
        super().use_learnt(model, results)

    def class_scores(self, results: Records) -> Reals:
        return self._winner_scores(results, (1 + results["overlap"]) / (1 + self.model_.inputs))

    def score_text(self) -> str:
        return (
            f"The class `label` scores (1 + `overlap`) / {1 + self.model_.inputs}, and every other "
            "class 0. The core gives no overlap with the runner-up, so this says how well a sample "
            "fits its category, not how far it is from a boundary."
        )

    def _fit(self, features: Reals, labels: Ints) -> None:
        """Train on shuffled rows. One of each class goes first, while categories are left."""
        self._start_supervised(features)
        order = check_random_state(self.random_state).permutation(len(labels))
        _, firsts = np.unique(labels[order], return_index=True)
        codes, others = self.scaling_.codes(features), np.delete(order, firsts)
        left_out = crowding(codes.astype(float), labels, self._row_weights(labels))
        order = np.concatenate([order[firsts], others[~np.isin(others, left_out)]])
        # The reserved classes keep their share of the categories.
        capacity = self.model_.categories
        self.model_.categories = max(capacity * len(firsts) // len(self.classes_), 1)
        self._fit_and_size(self.frames(codes, labels)[order])

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn in one pass, as the core does. The first call fixes each feature's range."""
        first = not hasattr(self, "model_")
        features, labels = self._labelled(X, y, first=first, classes=classes)
        if first:
            self._start_supervised(features)
        self._learn_online(self.frames(self.scaling_.codes(features), labels))
        return self

    def _start_supervised(self, features: Reals) -> None:
        if len(self.classes_) > MAX_CATEGORIES:
            raise InputError(
                f"there are {len(self.classes_)} classes; the core holds at most {MAX_CATEGORIES}"
            )
        self._start(features, complement=True, supervised=True)
