# SPDX-License-Identifier: Apache-2.0
"""The base classes of the estimators that predict quantities."""

import warnings
from abc import abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils import check_array
from threadpoolctl import threadpool_limits

from neurocores.core import Records
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator, ModelT
from neurocores.fixed import Format, Ints, Reals
from neurocores.frames import NO_LABEL


class CoreRegressor(MultiOutputMixin, RegressorMixin, CoreEstimator[ModelT]):
    """A regressor whose core gives a code for each target in the result field `outputs`."""

    output_scale_: Reals  # both have the shape of one row of y
    output_offset_: Reals

    def decode(self, results: Records) -> NDArray[Any]:
        outputs = results["outputs"].reshape(len(results), *np.shape(self.output_scale_))
        return np.asarray(outputs * self.output_scale_ + self.output_offset_)

    def _training_data(
        self, X: ArrayLike, y: ArrayLike | None, *, first: bool = True
    ) -> tuple[Reals, Reals]:
        features, given = self._checked(X, y, first=first, multi_output=True)
        if first:
            self._reset_fitted(y)
        return features, check_array(given, dtype=np.float64, ensure_2d=False, input_name="y")


class LearningRegressor(CoreRegressor[ModelT]):
    """A regressor whose core learns on the chip, from samples that carry their targets."""

    @property
    @abstractmethod
    def output_format(self) -> Format:
        """Return the format of the core's outputs, to which it saturates a target."""

    @abstractmethod
    def _start(self, features: Reals, values: Reals) -> np.random.RandomState:
        """Check the parameters, and set the scaling of both ends and an untrained `model_`."""

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from each row in order, exactly as the core does.

        A first call takes the scaling of features and targets from its rows, so make them typical.
        """
        first = not hasattr(self, "model_")
        features, values = self._training_data(X, y, first=first)
        if first:
            with threadpool_limits(1):
                self._start(features, values)
        targets = self.target_codes(values)
        if beyond := self.count_out_of_range(values):
            warnings.warn(
                f"{beyond} of {values.size} targets are beyond the range of the model's outputs, "
                "and are learnt as its nearest end; fit a new model to follow them",
                stacklevel=2,
            )
        self._learn(self.frames(self.scaling_.codes(features), targets))
        return self

    def target_codes(self, y: ArrayLike) -> Ints:
        """Return the core's nearest outputs [row, output] to y. A value out of range saturates."""
        return self.output_format.saturate(np.nan_to_num(self._unsaturated_codes(y)))

    def count_out_of_range(self, y: ArrayLike) -> int:
        """Return the number of values in y that are beyond the range of their outputs."""
        return int((self._unsaturated_codes(y) != self.target_codes(y)).sum())

    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        if labels is None:
            samples = np.zeros(len(codes), self.model_.sample_layout)
            samples["label"] = NO_LABEL
        else:
            samples = np.zeros(len(codes), self.model_.training_layout)
            samples["targets"] = labels
        samples["features"] = codes
        return samples

    def _unsaturated_codes(self, y: ArrayLike) -> Reals:
        """Return the rounded codes of y. An output of scale 0 has NaN for all but its constant."""
        values = np.asarray(y, dtype=np.float64)
        table, outputs = values.reshape(len(values), -1), np.size(self.output_scale_)
        if table.shape[1] != outputs:
            raise InputError(f"y has {table.shape[1]} targets a row, but the model has {outputs}")
        scale = np.ravel(self.output_scale_)
        with np.errstate(over="ignore"):
            apart = table - np.ravel(self.output_offset_)
            steps = np.divide(apart, scale, out=np.where(apart, np.nan, 0), where=scale != 0)
        return np.asarray(np.floor(steps + 0.5))
