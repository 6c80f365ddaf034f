# SPDX-License-Identifier: Apache-2.0
"""The scikit-learn estimators for `nc_mlp`."""

from itertools import pairwise

import numpy as np
from sklearn.utils import check_random_state

from neurocores.balance import decay_factor, oversampled
from neurocores.classifier import LearningClassifier
from neurocores.core import Records
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Format, Ints, Reals
from neurocores.mlp import training
from neurocores.mlp.activation import ACTIVATIONS
from neurocores.mlp.build import MAX_COLUMNS, MAX_LAYERS, MAX_NEURONS, MlpBuild
from neurocores.mlp.initial import random_layer
from neurocores.mlp.model import MAX_RATE, MlpModel
from neurocores.regressor import LearningRegressor
from neurocores.reserved import Labels
from neurocores.scaling import Scaling

_MAX_STEPS = 300_000  # that a user may ask for
_REACH = 4  # features span at most ± this, in the core's values
_TARGET_REACH = 8  # and targets this: half of an output's range, which leaves room for drift


class _Mlp(CoreEstimator[MlpModel]):
    def __init__(
        self,
        *,
        hidden: int | tuple[int, ...] = 32,
        activation: str = "sigmoid",
        rate: int | None = None,
        epochs: int | None = None,
        weight_w: int = 16,
        value_frac: int = 7,
        lanes: int = 1,
        whole_range: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.rate = rate
        self.epochs = epochs
        self.weight_w = weight_w
        self.value_frac = value_frac
        self.lanes = lanes
        self.whole_range = whole_range
        self.random_state = random_state

    def _steps(self, rows: int) -> int:
        if self.epochs is None:
            return training.default_steps(rows, regresses=self.model_.targets)
        self._check_range("epochs", 0, max(_MAX_STEPS * training.BATCH // rows, 1))
        return self.epochs * -(-rows // training.BATCH)

    def _update_learning(self, changed: set[str]) -> None:
        if "rate" in changed and self.rate is not None:
            self._check_range("rate", 0, MAX_RATE)
            self.model_.rate = int(self.rate)

    def _set_rate(self, codes: Ints) -> None:
        self.model_.rate = training.stable_rate(self.model_, codes)
        self._update_learning({"rate"})

    def _initialise(self, features: Reals, outputs: int, *, targets: bool) -> np.random.RandomState:
        """Check the parameters, and set `scaling_` and a `model_` with random weights."""
        self._check_choice("activation", ACTIVATIONS)
        if self.rate is not None:
            self._check_range("rate", 0, MAX_RATE)
        self._check_as(MlpBuild, "weight_w", "value_frac", "lanes")
        hidden = np.ravel(self.hidden).tolist()
        if len(hidden) >= MAX_LAYERS or not all(
            size in range(1, MAX_NEURONS + 1) and size is not True for size in hidden
        ):
            raise InputError(
                f"hidden is {self.hidden!r}; give up to {MAX_LAYERS - 1} of 1 to {MAX_NEURONS}"
            )
        sizes = [features.shape[1], *map(int, hidden), outputs]
        if sizes[0] >= MAX_COLUMNS or sizes[-1] > MAX_NEURONS:
            raise InputError(
                f"nc_mlp holds {MAX_COLUMNS - 1} features and {MAX_NEURONS} classes or targets, "
                f"but this has {sizes[0]} and {sizes[-1]}"
            )
        self.scaling_ = Scaling.standardising(
            self._without_outliers(features), _REACH, self.value_frac
        )
        random: np.random.RandomState = check_random_state(self.random_state)
        self.model_ = MlpModel(
            tuple(random_layer(random, *pair, self.weight_w) for pair in pairwise(sizes)),
            (*[self.activation] * len(hidden), "linear" if targets else "sigmoid"),
            self.weight_w,
            self.value_frac,
            targets=targets,
        )
        self._set_rate(self.scaling_.codes(features))
        return random


class MLPClassifier(LearningClassifier[MlpModel], _Mlp):
    """A multilayer perceptron for `nc_mlp`, with a sigmoid output for each class.

    `fit` trains with Adam on standardised features. `partial_fit` learns exactly as the core does.

    Parameters
    ----------
    hidden : int or tuple of int
        Neurons of the hidden layer, or of each of up to three hidden layers.
    activation : {"sigmoid", "ramp", "relu", "step", "linear"}
        The activation of the hidden layers.
    rate : int or None
        The core and `partial_fit` learn at `2**-rate`; `fit` does not use it. None chooses the
        largest step that does not overshoot, from the length of each layer's inputs.
    epochs : int or None
        Passes of `fit` over the rows. None is 100, kept within 400 to 8,000 batches of 128 rows.
    weight_w, value_frac, lanes : int
        The HDL parameters of these names. `lanes` never changes a result.
    balance : bool
        Whether the rows of a rare class count for more in `fit`, so that it is not ignored.
    reserve : label or tuple of labels
        Classes that have no rows yet. The core has room for each, and predicts it only once learnt.
    whole_range : bool or None
        True keeps each feature's outliers, False saturates them, and None chooses by score.
    random_state : int, RandomState or None
        Seeds the initial weights and the order of the rows.

    Attributes
    ----------
    classes_ : ndarray
        The labels. A class in a frame is an index into these.

    Examples
    --------
    >>> MLPClassifier(hidden=4).fit([[0, 1], [1, 0]], ["a", "b"]).predict([[1, 0]]).tolist()
    ['b']
    """

    def __init__(
        self,
        *,
        hidden: int | tuple[int, ...] = 32,
        activation: str = "sigmoid",
        rate: int | None = None,
        epochs: int | None = None,
        weight_w: int = 16,
        value_frac: int = 7,
        lanes: int = 1,
        balance: bool = True,
        reserve: Labels = None,
        whole_range: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        super().__init__(
            hidden=hidden,
            activation=activation,
            rate=rate,
            epochs=epochs,
            weight_w=weight_w,
            value_frac=value_frac,
            lanes=lanes,
            whole_range=whole_range,
            random_state=random_state,
        )
        self.balance = balance
        self.reserve = reserve

    def class_scores(self, results: Records) -> Reals:
        return np.asarray(results["outputs"] + self._winner_scores(results, 0.5))

    def score_text(self) -> str:
        return (
            "The score of class i is `outputs[i]`, plus 0.5 if i is `label`. The half settles a "
            "tie between rounded or saturated outputs as the core did."
        )

    def _start(self, features: Reals, labels: Ints) -> np.random.RandomState:
        random = self._initialise(features, len(self.classes_), targets=False)
        self._silence(self._unmet_reserved(labels))
        return random

    def _fit(self, features: Reals, labels: Ints) -> None:
        random, weights = self._start(features, labels), self._row_weights(labels)
        codes, loss = self.scaling_.codes(features), training.CrossEntropy(labels)
        steps, pool = self._steps(len(codes)), oversampled(weights)
        decay = decay_factor(labels, weights)
        self.model_ = training.train(self.model_, codes, loss, steps, pool, random, decay)
        self._set_rate(codes)
        self._silence(self._unmet_reserved(labels))

    def _silence(self, reserved: Ints) -> None:
        """Make these outputs the mean of the others with the lowest bias, so that they lose."""
        last = self.model_.layers[-1]
        last[reserved] = np.delete(last, reserved, axis=0).mean(axis=0).round()
        last[reserved, 0] = self.model_.weight.min


class MLPRegressor(LearningRegressor[MlpModel], _Mlp):
    """A multilayer perceptron for `nc_mlp`, with a linear output for each target.

    `fit` trains with Adam on standardised features and targets, with a penalty on the weights that
    grows with the noise in the targets. `partial_fit` learns exactly as the core does. Its
    parameters are those of `MLPClassifier`, less `balance` and `reserve`; with `epochs=None` it
    takes at least 1,000 batches.

    Attributes
    ----------
    output_scale_, output_offset_ : ndarray
        A prediction is the core's output times the scale, plus the offset. Both have the shape of
        one row of y.

    Examples
    --------
    >>> X = np.linspace(0, 1, 100).reshape(-1, 1)
    >>> MLPRegressor().fit(X, 10 * X[:, 0]).predict([[0.5]]).round().tolist()
    [5.0]
    """

    @property
    def output_format(self) -> Format:
        return self.model_.value

    def _start(self, features: Reals, values: Reals) -> np.random.RandomState:
        table = values.reshape(len(values), -1)
        random = self._initialise(features, table.shape[1], targets=True)
        scaling = Scaling.standardising(table, _TARGET_REACH, self.value_frac)
        # Halving first keeps the widest range of doubles from overflowing.
        low, high = scaling.low / 2, scaling.high / 2
        self.output_scale_ = ((high - low) / scaling.most).reshape(values.shape[1:])
        self.output_offset_ = (high + low).reshape(values.shape[1:])
        return random

    def _fit(self, features: Reals, values: Reals) -> None:
        random = self._start(features, values)
        targets = self.model_.value.decode(self.target_codes(values))
        codes = self.scaling_.codes(features)
        self.model_ = training.regress(self.model_, codes, targets, self._steps(len(codes)), random)
        self._set_rate(codes)
