"""What the scikit-learn estimators of all cores share. Each predicts with its integer model."""

import warnings
from abc import ABC, abstractmethod
from copy import copy
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from neurocores import progress
from neurocores.build import CoreBuild
from neurocores.core import CoreModel, Records
from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.frames import NO_LABEL
from neurocores.scaling import Scaling

ModelT = TypeVar("ModelT", bound=CoreModel)

_MOST_LESSONS = 200_000  # a large table needs fewer passes, and no more time
_MAX_LESSONS = 20_000_000  # that a user may ask for; their order is kept in memory
_LESSONS_AT_A_TIME = 1024  # between two reports of progress
_ROWS_AT_A_TIME = 16_384  # bounds the results that `predict` holds


class CoreEstimator(BaseEstimator, ABC, Generic[ModelT]):
    """`fit` sets `scaling_` and `model_`, and leaves the model's learning switched off."""

    lanes: int
    scaling_: Scaling
    model_: ModelT
    target_name_: str  # the column that it predicts, if it was trained from a table
    target_at_: int  # how many features stood before that column

    @abstractmethod
    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        """The core's samples for scaled rows; with the indices of their classes, to learn from."""

    @abstractmethod
    def decode(self, results: Records) -> NDArray[Any]:
        """The predictions in the core's results."""

    def build(self) -> CoreBuild:
        """The parameters of the smallest core that runs the fitted model, on `lanes` lanes."""
        check_is_fitted(self)
        return self.model_.smallest_build().with_values({"LANES": self.lanes})

    def samples(self, X: ArrayLike) -> Records:
        """The frames that ask the core about these rows."""
        check_is_fitted(self)
        with warnings.catch_warnings():
            # Names from a table's header must not make every plain array a cause for warning.
            warnings.filterwarnings("ignore", "X does not have valid feature names")
            features = validate_data(self, X, dtype=np.float64, reset=False)
        return self.frames(self.scaling_.codes(features))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        samples = self.samples(X)
        frozen = copy(self.model_)
        frozen.learning = False
        parts = np.split(samples, range(_ROWS_AT_A_TIME, len(samples), _ROWS_AT_A_TIME))
        return np.concatenate([self.decode(frozen.answer(part)) for part in parts])

    def check_state(self) -> None:
        """Raise some error unless the fitted attributes agree, as those from a file may not."""
        shape = (self.n_features_in_,)
        names = getattr(self, "feature_names_in_", self.scaling_.low)
        if not self.scaling_.low.shape == self.scaling_.high.shape == names.shape == shape:
            raise InputError("its features, their names and their scaling differ in number")
        if not (np.isfinite([self.scaling_.low, self.scaling_.high]).all()):
            raise InputError("its scaling is not finite")
        if (self.scaling_.low > self.scaling_.high).any():
            raise InputError("its scaling has a range that ends before it starts")
        if getattr(self, "target_at_", 0) not in range(self.n_features_in_ + 1):
            raise InputError("its target stands outside its columns")
        if self.model_.learning:
            raise InputError("its learning is switched on")
        self.model_.check_fit(self.build())
        self.decode(self.model_.answer(self.frames(self.scaling_.codes(self.scaling_.low[None]))))

    def _learn(self, samples: Records) -> Records:
        """Stream samples through the integer model with learning on, as the chip would."""
        self.model_.learning = True
        try:
            results = np.zeros(len(samples), self.model_.result_layout)
            for at in range(0, len(samples), _LESSONS_AT_A_TIME):
                part = slice(at, at + _LESSONS_AT_A_TIME)
                results[part] = self.model_.answer(samples[part])
                progress.advance(len(samples[part]))
            return results
        finally:
            self.model_.learning = False

    def _check_range(self, name: str, low: float, high: float, *, whole: bool = True) -> None:
        value = getattr(self, name)
        kinds = (int, np.integer) if whole else (int, float, np.integer, np.floating)
        if not isinstance(value, kinds) or not low <= value <= high:
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{name} is {value!r}; it must be {kind} from {low} to {high}")

    def _check_as(self, build: type[CoreBuild], *names: str) -> None:
        """These parameters have the limits of the HDL's parameters of the same names."""
        legal = {each.name.lower(): each.legal for each in build.parameters()}
        for name in names:
            self._check_range(name, legal[name][0], legal[name][-1])

    def _check_choice(self, name: str, choices: tuple[str, ...]) -> None:
        if getattr(self, name) not in choices:
            raise InputError(f"{name} is {getattr(self, name)!r}; choose from {', '.join(choices)}")


class CoreClassifier(ClassifierMixin, CoreEstimator[ModelT]):
    """The core knows a class by its index in `classes_`, and its result has the field `label`."""

    classes_: NDArray[Any]

    def decode(self, results: Records) -> NDArray[Any]:
        return np.asarray(self.classes_[results["label"]])

    def _labelled(
        self, X: ArrayLike, y: ArrayLike, *, first: bool = True, classes: ArrayLike | None = None
    ) -> tuple[Reals, Ints]:
        """Checked features, and each row's class as an index. The first call sets `classes_`."""
        features, targets = validate_data(self, X, y, dtype=np.float64, reset=first)
        check_classification_targets(targets)
        if first:
            self.classes_ = np.unique(targets if classes is None else classes)
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"classes is {classes!r}, but the model has {self.classes_.tolist()}")
        unknown = np.setdiff1d(targets, self.classes_)
        if unknown.size:
            raise InputError(
                f"the label {unknown.tolist()[0]!r} is not one of {self.classes_.tolist()}; "
                "name every class in the first call of partial_fit"
            )
        return features, np.searchsorted(self.classes_, targets)


class LearningClassifier(CoreClassifier[ModelT]):
    """For a core whose sample is a label and features, and whose own lessons `fit` uses."""

    epochs: int | None

    @abstractmethod
    def _start(self, features: Reals, labels: Ints) -> np.random.RandomState:
        """Check the parameters, and set `scaling_` and an untrained `model_`."""

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """One lesson from each row, in order, exactly as the core gives them.

        A first call takes the scaling from its rows, so make them typical.
        """
        first = not hasattr(self, "model_")
        features, labels = self._labelled(X, y, first=first, classes=classes)
        if first:
            self._start(features, labels)
        self._learn(self.frames(self.scaling_.codes(features), labels))
        return self

    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        samples = np.zeros(len(codes), self.model_.sample_layout)
        samples["label"], samples["features"] = NO_LABEL if labels is None else labels, codes
        return samples

    def _order(self, rows: int, epochs: int, least: int, random: np.random.RandomState) -> Ints:
        """The row of each lesson. `epochs` and `least` lessons apply if the user gave no epochs."""
        if self.epochs is None:
            lessons = min(max(epochs * rows, least), _MOST_LESSONS)
        else:
            self._check_range("epochs", 0, 100_000)
            lessons = self.epochs * rows
            if lessons > _MAX_LESSONS:
                raise InputError(
                    f"epochs is {self.epochs}, which makes {lessons:,} lessons of these rows; "
                    f"the most is {_MAX_LESSONS:,}"
                )
        progress.expect(lessons)
        passes = [random.permutation(rows) for _ in range(-(-lessons // rows))]
        return np.array(passes, dtype=np.int64).ravel()[:lessons]
