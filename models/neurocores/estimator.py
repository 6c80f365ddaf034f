# SPDX-License-Identifier: Apache-2.0
"""The base class of the scikit-learn estimators. Each predicts with its core's integer model."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from copy import copy
from functools import partial
from itertools import count
from typing import Any, Generic, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_array, check_random_state, check_X_y, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import threadpool_limits

from neurocores import progress
from neurocores.build import CoreBuild
from neurocores.core import CoreModel, Records
from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.frames import Packing, fields_of
from neurocores.holdout import hold_out
from neurocores.scaling import Scaling, decimal_places
from neurocores.table.encoding import Encoding
from neurocores.table.frame import training_frame
from neurocores.tails import heavy_tailed, without_tails

ModelT = TypeVar("ModelT", bound=CoreModel)

_UPDATES_AT_A_TIME = 1024  # between two reports of progress
_ROWS_AT_A_TIME = 16_384  # bounds the results that `predict` holds
_CELLS_AT_A_TIME = 2**20  # bounds its codes and samples
_WORTH_SATURATING = 0.01  # the gain in held-out score for which outliers are saturated


class CoreEstimator(BaseEstimator, ABC, Generic[ModelT]):
    """The base of every core's estimator.

    Attributes
    ----------
    model_ : CoreModel
        The integer model, with learning off. `model_.image(build)` gives the writes that load it.
    encoding_ : Encoding
        After a fit on a DataFrame or a file, how its columns become the core's features.
    scaling_ : Scaling
        The map from each feature's range to the core's input codes.
    saturated_ : ndarray of bool
        For each feature, whether its outliers were left out of its range.
    decimals_ : ndarray of int
        After `fit`, the decimal places of each feature's values; -1 where they have more than 9.
    """

    lanes: int
    whole_range: bool | None
    saturated_: NDArray[np.bool_]
    decimals_: Ints
    deployed_build_: tuple[tuple[str, int], ...]  # HDL parameters, from `use_build`
    encoding_: Encoding
    scaling_: Scaling
    model_: ModelT
    target_name_: str  # the column that it predicts, if it was trained from a table
    target_at_: int  # how many other columns stood before that column

    @abstractmethod
    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        """Return sample frames for scaled rows, with class indices or target codes if given."""

    @abstractmethod
    def decode(self, results: Records) -> NDArray[Any]:
        """Return the predictions in the core's results."""

    def fit_warnings(self) -> list[str]:
        """Return what `neurocores train` should warn of that only this core can know."""
        return []

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, *, keep: Collection[str] = ()) -> Self:
        """Train on the rows of X. The same rows and parameters give the same model.

        An array holds features. A DataFrame is treated as `neurocores train` treats a table: it may
        have text and missing values, and its IDs, clocks and free text are left out with a warning,
        but for the columns named in `keep`.
        """
        encoding = None
        if isinstance(X, pd.DataFrame) and not X.empty:
            y = y if get_tags(self).target_tags.required else None
            X, y, encoding = training_frame(X, y, keep)
        with threadpool_limits(1):  # threads would change the order of sums, and so the model
            features, target = self._training_data(X, y)
            self._choose_range_and_fit(features, target)
        self.decimals_ = decimal_places(features)
        if encoding:
            self.use_encoding(encoding)
        return self

    def use_encoding(self, encoding: Encoding) -> None:
        """Make a model that was fitted on an encoding's features take the table's own columns."""
        self.encoding_, self.n_features_in_ = encoding, len(encoding.used)
        if encoding.named:
            self.feature_names_in_ = np.array([each.name for each in encoding.used], dtype=object)

    def set_params(self, **params: Any) -> Self:
        """Set parameters. Those of on-chip learning also reach a model that is already fitted."""
        super().set_params(**params)
        if hasattr(self, "model_"):
            self._update_learning(set(params))
        return self

    def build(self) -> CoreBuild:
        """Return the parameters of the smallest core that runs the model, or `use_build`'s."""
        check_is_fitted(self)
        deployed = dict(getattr(self, "deployed_build_", ()))
        return self._smallest_build().with_values(deployed).with_values({"LANES": self.lanes})

    def use_build(self, build: CoreBuild) -> None:
        """Make `build()` return the build of a core that is already deployed, if the model fits."""
        self.model_.check_fit(build)
        values = {name: int(value) for name, value in build.values().items()}
        self.lanes = values.pop("LANES")
        self.deployed_build_ = tuple(values.items())

    def use_learnt(self, model: ModelT, results: Records | None = None) -> None:
        """Replace `model_` by what it has become in a core, and update what describes it.

        `results` are the core's, for the rows that it learnt from, if they were kept.
        """
        self.model_ = model

    def smallest_logic(self) -> dict[str, Any]:
        """Return the parameters that make the core smallest, and change no result."""
        return {"lanes": 1}

    def params_to_fit_build(self, features: int, classes: int) -> dict[str, Any]:
        """Return the parameters with which a model of another table fits this model's build.

        Only those that must differ from this estimator's own are needed.
        """
        return {}

    def samples(self, X: ArrayLike) -> Records:
        """Scale the rows of X, and return them as the core's sample frames."""
        check_is_fitted(self)
        return self.frames(self.scaling_.codes(self._features(X)))

    def packing(self) -> Packing:
        """Return how `frames` stores the features' codes in a sample."""
        return next(each.packing for each in fields_of(self.model_.sample_layout) if each.packing)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the integer model's predictions for the rows of X, which equal the core's."""
        return np.concatenate([self.decode(results) for results in self._results(X)])

    def check_state(self) -> None:
        """Raise an error if the fitted attributes are inconsistent, as those of a file may be."""
        used = columns = features = self.n_features_in_
        if encoding := getattr(self, "encoding_", None):
            encoding.check()
            used, columns = len(encoding.used), len(encoding.columns)
            features = len(encoding.feature_names)
        names = getattr(self, "feature_names_in_", range(used))
        is_scaled = self.scaling_.low.shape == self.scaling_.high.shape == (features,)
        if not (is_scaled and np.shape(names) == (used,) == (self.n_features_in_,)):
            raise InputError("its features, their names and their scaling differ in number")
        if not (np.isfinite([self.scaling_.low, self.scaling_.high]).all()):
            raise InputError("its scaling is not finite")
        if (self.scaling_.low > self.scaling_.high).any():
            raise InputError("its scaling has a range that ends before it starts")
        if hasattr(self, "decimals_") and np.shape(self.decimals_) != (features,):
            raise InputError("its features and their decimal places differ in number")
        if getattr(self, "target_at_", 0) not in range(columns + 1):
            raise InputError("its target stands outside its columns")
        if self.model_.learning:
            raise InputError("its learning is switched on")
        self.model_.check_fit(self.build())
        self.decode(self.model_.answer(self.frames(self.scaling_.codes(self.scaling_.low[None]))))

    @abstractmethod
    def _training_data(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Reals, Any]:
        """Return checked features, and class indices, quantities as floats, or None."""

    @abstractmethod
    def _fit(self, features: Reals, target: Any) -> None:
        """Check the parameters, and set `model_` and `scaling_` (from `_without_outliers`)."""

    def _features(self, X: ArrayLike) -> Reals:
        """Return checked features for a fitted model, from a table's columns or from features."""
        if not (encoding := getattr(self, "encoding_", None)):
            with warnings.catch_warnings():
                # Names from a table's header must not make every plain array a cause for warning.
                warnings.filterwarnings("ignore", "X does not have valid feature names")
                return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))
        table: Any = X
        if not isinstance(table, pd.DataFrame):
            array = check_array(X, dtype=None, ensure_all_finite=False)
            if encoding.is_encoded(array):
                return np.asarray(check_array(encoding.filled(array), dtype=np.float64))
            table = pd.DataFrame(array)
        return np.asarray(check_array(encoding.filled(encoding.encode_frame(table))))

    def _checked(
        self, X: ArrayLike, y: ArrayLike | None, *, first: bool, multi_output: bool = False
    ) -> tuple[Reals, NDArray[Any]]:
        """Return checked features and targets. The first call sets what later ones must match."""
        check = partial(validate_data, self) if first else partial(check_X_y, estimator=self)
        given = X if first else self._features(X)
        features, targets = check(given, y, dtype=np.float64, order="C", multi_output=multi_output)
        return features, targets

    def _results(self, X: ArrayLike) -> Iterator[Records]:
        """Yield the integer model's results for the rows of X, in parts, with learning off."""
        check_is_fitted(self)
        features = self._features(X)
        step = min(_ROWS_AT_A_TIME, max(_CELLS_AT_A_TIME // features.shape[1], 1))
        frozen = copy(self.model_)
        frozen.learning = False
        for part in np.split(features, range(step, len(features), step)):
            yield frozen.answer(self.frames(self.scaling_.codes(part)))

    def _smallest_build(self) -> CoreBuild:
        build = self.model_.smallest_build()
        return build.with_values({"LEARN": 1}) if "LEARN" in build.values() else build

    def _update_learning(self, changed: set[str]) -> None:
        """Copy the changed parameters that govern on-chip learning into `model_`."""

    def _reset_fitted(self, y: ArrayLike | None) -> None:
        """Forget what an earlier fit knew of its table, and keep the name of a pandas Series."""
        for name in ("target_name_", "target_at_", "deployed_build_", "saturated_", "encoding_"):
            if hasattr(self, name):
                delattr(self, name)
        if isinstance(column := getattr(y, "name", None), str):
            self.target_name_ = column

    def _heavy_tailed(self, features: Reals) -> NDArray[np.bool_]:
        """Return, for each feature, whether it has outliers that `whole_range` lets saturate."""
        if self.whole_range not in (None, False, True):
            raise InputError(f"whole_range is {self.whole_range!r}; give True, False or None")
        return np.zeros(features.shape[1], bool) if self.whole_range else heavy_tailed(features)

    def _without_outliers(self, features: Reals) -> Reals:
        """Return the rows from which to take each feature's range: with outliers saturated."""
        if not hasattr(self, "saturated_"):  # a first `partial_fit` has no score to choose by
            self.saturated_ = self._heavy_tailed(features)
        return without_tails(features) if self.saturated_.any() else features

    def _choose_range_and_fit(self, features: Reals, target: Any) -> None:
        """Fit, using held-out rows to decide whether outliers are saturated."""
        self.saturated_, holdout = self._heavy_tailed(features), None
        if self.whole_range is None and self.saturated_.any() and target is not None:
            random = check_random_state(clone(self).get_params().get("random_state", 0))
            holdout = hold_out(features, target, random.randint(2**31))
        if holdout and getattr(self, "balance", False):
            holdout = holdout.with_balance()
        fits, index = 1 + (2 * len(holdout.folds) if holdout else 0), count()

        def trial(features: Reals, target: NDArray[Any], *, whole_range: bool) -> Any:
            with progress.part(next(index), fits):
                return clone(self).set_params(whole_range=whole_range).fit(features, target)

        if holdout:
            whole, fenced = (
                holdout.score(holdout.predictions(partial(trial, whole_range=each)))
                for each in (True, False)
            )
            self.saturated_ &= fenced > whole + _WORTH_SATURATING
        with progress.part(next(index), fits):
            self._fit(features, target)

    def _learn(self, samples: Records) -> Records:
        """Stream samples through the integer model with learning on, as the chip would."""
        self.model_.learning = True
        try:
            results = np.zeros(len(samples), self.model_.result_layout)
            for at in range(0, len(samples), _UPDATES_AT_A_TIME):
                part = slice(at, at + _UPDATES_AT_A_TIME)
                results[part] = self.model_.answer(samples[part])
                progress.advance(len(samples[part]))
            return results
        finally:
            self.model_.learning = False

    def _check_range(self, name: str, low: float, high: float, *, whole: bool = True) -> None:
        value = getattr(self, name)
        kinds = (int, np.integer) if whole else (int, float, np.integer, np.floating)
        if isinstance(value, bool) or not isinstance(value, kinds) or not low <= value <= high:
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{name} is {value!r}; it must be {kind} from {low} to {high}")

    def _check_as(self, build: type[CoreBuild], *names: str) -> None:
        """Check these parameters against the limits of the HDL parameters of the same names."""
        legal = {each.name.lower(): each.legal for each in build.parameters()}
        for name in names:
            self._check_range(name, legal[name][0], legal[name][-1])

    def _check_choice(self, name: str, choices: tuple[str, ...]) -> None:
        if getattr(self, name) not in choices:
            raise InputError(f"{name} is {getattr(self, name)!r}; choose from {', '.join(choices)}")
