# SPDX-License-Identifier: Apache-2.0
"""The base classes of the estimators that pick a class."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from threadpoolctl import threadpool_limits

from neurocores.balance import row_weights
from neurocores.core import Records
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator, ModelT
from neurocores.fixed import Ints, Reals
from neurocores.frames import NO_LABEL
from neurocores.reserved import reserved_labels


class CoreClassifier(ClassifierMixin, CoreEstimator[ModelT]):
    """A classifier whose core gives an index into `classes_` in the result field `label`."""

    classes_: NDArray[Any]
    balance: bool

    @abstractmethod
    def class_scores(self, results: Records) -> Reals:
        """Return the scores [result, class] in the core's results. The first largest wins."""

    @abstractmethod
    def score_text(self) -> str:
        """Return sentences for an export that say how `class_scores` reads a result."""

    def decision_function(self, X: ArrayLike) -> Reals:
        """Return each row's score for each class, made from the core's result alone.

        With two classes it returns the second's score less the first's, which is positive exactly
        where the second is predicted. A score is not a probability.
        """
        scores = np.concatenate([self.class_scores(results) for results in self._results(X)])
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def decode(self, results: Records) -> NDArray[Any]:
        return np.asarray(self.classes_[results["label"]])

    def _winner_scores(self, results: Records, score: Reals | float) -> Reals:
        """Return scores [result, class] that are zero but for each result's winner."""
        scores = np.zeros((len(results), len(self.classes_)))
        scores[np.arange(len(results)), results["label"]] = score
        return scores

    def _row_weights(self, labels: Ints) -> Ints:
        if self.balance not in (False, True):
            raise InputError(f"balance is {self.balance!r}; it must be True or False")
        return row_weights(labels) if self.balance else np.ones(len(labels), np.int64)

    def _training_data(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Reals, Ints]:
        return self._labelled(X, y)

    def _labelled(
        self,
        X: ArrayLike,
        y: ArrayLike | None,
        *,
        first: bool = True,
        classes: ArrayLike | None = None,
    ) -> tuple[Reals, Ints]:
        """Return checked features and class indices. The first call sets `classes_`."""
        features, targets = self._checked(X, y, first=first)
        check_classification_targets(targets)
        if first:
            self._reset_fitted(y)
            self.classes_ = self._with_reserved(targets if classes is None else classes)
        elif classes is not None and not np.array_equal(
            self._with_reserved(classes), self.classes_
        ):
            raise InputError(f"classes is {classes!r}, but the model has {self.classes_.tolist()}")
        unknown = np.setdiff1d(targets, self.classes_)
        if unknown.size:
            raise InputError(
                f"the label {unknown.tolist()[0]!r} is not one of {self.classes_.tolist()}; "
                "reserve it before the fit, or name every class in the first call of partial_fit"
            )
        return features, np.searchsorted(self.classes_, targets)

    def _with_reserved(self, labels: ArrayLike) -> NDArray[Any]:
        """Return the sorted classes: these labels, and any that the estimator reserves."""
        known = np.unique(labels)
        reserved = reserved_labels(getattr(self, "reserve", None), known)
        return np.union1d(known, reserved) if reserved.size else known

    def _unmet_reserved(self, labels: Ints) -> Ints:
        """Return the indices of the reserved classes that have none of these rows."""
        reserved = reserved_labels(getattr(self, "reserve", None), self.classes_)
        return np.setdiff1d(np.searchsorted(self.classes_, reserved), labels)


class LearningClassifier(CoreClassifier[ModelT]):
    """A classifier whose core learns on the chip, from samples of a label and features."""

    @abstractmethod
    def _start(self, features: Reals, labels: Ints) -> np.random.RandomState:
        """Check the parameters, and set `scaling_` and an untrained `model_`."""

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn from each row in order, exactly as the core does.

        A first call takes the scaling from its rows, so make them typical.
        """
        first = not hasattr(self, "model_")
        features, labels = self._labelled(X, y, first=first, classes=classes)
        if first:
            with threadpool_limits(1):
                self._start(features, labels)
        self._learn(self.frames(self.scaling_.codes(features), labels))
        return self

    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        samples = np.zeros(len(codes), self.model_.sample_layout)
        samples["label"], samples["features"] = NO_LABEL if labels is None else labels, codes
        return samples
