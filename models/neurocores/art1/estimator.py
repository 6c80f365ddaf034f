# SPDX-License-Identifier: Apache-2.0
"""scikit-learn estimators that learn as `nc_art1` does."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from neurocores import progress
from neurocores.art1.build import MAX_CATEGORIES, MAX_INPUTS, Art1Build
from neurocores.art1.model import Art1Model
from neurocores.art1.search import NO_CATEGORY, Outcome, vigilance_code
from neurocores.balance import crowding
from neurocores.core import Records
from neurocores.errors import InputError
from neurocores.estimator import CoreClassifier, CoreEstimator
from neurocores.fixed import Ints, Reals
from neurocores.frames import NO_LABEL
from neurocores.reserved import Labels
from neurocores.scaling import Scaling

_DEFAULT_LEVELS = 16
_MAX_EPOCHS = 1000

# Spare capacity: new and drifting rows commonly need 2 to 8 times the categories of `fit`.
_GROWTH = 4
_MIN_CAPACITY = 128


class _ArtEstimator(CoreEstimator[Art1Model]):
    vigilance: float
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
        levels = min(self.levels or _DEFAULT_LEVELS, built["INPUTS"] // features + 1)
        return {"categories": built["CATEGORIES"], "levels": max(levels, 2)}

    def _update_learning(self, changed: set[str]) -> None:
        if "vigilance" in changed:
            self._check_range("vigilance", 0, 1, whole=False)
            self.model_.vigilance = vigilance_code(float(self.vigilance))
        if "categories" in changed and self.categories is not None:
            self._check_range("categories", 1, MAX_CATEGORIES)
            built = dict(getattr(self, "deployed_build_", ())).get("CATEGORIES", MAX_CATEGORIES)
            self.model_.categories = min(max(int(self.categories), self.model_.committed), built)

    def _start(self, features: Reals, *, complement: bool, supervised: bool) -> None:
        self._check_range("vigilance", 0, 1, whole=False)
        self._check_range("epochs", 1, _MAX_EPOCHS)
        self._check_as(Art1Build, "lanes")
        if self.categories is not None:
            self._check_range("categories", 1, MAX_CATEGORIES)
        self.scaling_ = self._scaling(features)
        self.model_ = Art1Model(
            inputs=features.shape[1] * self.scaling_.most,
            categories=int(self.categories or MAX_CATEGORIES),
            vigilance=vigilance_code(float(self.vigilance)),
            complement=complement,
            supervised=supervised,
        )
        self.out_of_categories_ = False

    def _scaling(self, features: Reals) -> Scaling:
        count = features.shape[1]
        if count > MAX_INPUTS:
            raise InputError(f"there are {count} features; the core takes at most {MAX_INPUTS}")
        max_levels = MAX_INPUTS // count + 1
        if self.levels is not None:
            self._check_range("levels", 2, max_levels)
        if ((features == 0) | (features == 1)).all():
            return Scaling(np.zeros(count), np.ones(count), 0, 1)
        levels = int(self.levels or min(_DEFAULT_LEVELS, max_levels))
        return Scaling.of(self._without_outliers(features), 0, levels - 1)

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
    """ART-1 clustering of rows in the order given, for `nc_art1`.

    Parameters
    ----------
    vigilance : float
        The minimum fraction of a pattern's ones that its template must have, from 0 to 1. A higher
        value gives more and tighter categories.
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
        Each row's category in the last pass, or -1 if no category accepted it.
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
        vigilance: float = 0.5,
        categories: int | None = None,
        complement: bool = True,
        levels: int | None = None,
        epochs: int = 10,
        lanes: int = 1,
        whole_range: bool | None = None,
    ) -> None:
        self.vigilance = vigilance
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
            self._start_unsupervised(features)
        self.labels_ = self.decode(self._learn_online(self.frames(self.scaling_.codes(features))))
        return self

    def decode(self, results: Records) -> NDArray[Any]:
        categories = results["category"].astype(np.int64)
        return np.where(categories == NO_CATEGORY, -1, categories)

    def _training_data(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Reals, None]:
        self._reset_fitted(None)
        return validate_data(self, X, dtype=np.float64), None

    def _fit(self, features: Reals, target: None) -> None:
        self._start_unsupervised(features)
        self.labels_ = self.decode(self._fit_and_size(self.frames(self.scaling_.codes(features))))

    def _start_unsupervised(self, features: Reals) -> None:
        if self.complement not in (False, True):
            raise InputError(f"complement is {self.complement!r}; it must be True or False")
        self._start(features, complement=bool(self.complement), supervised=False)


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
