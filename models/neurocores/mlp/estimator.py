# SPDX-License-Identifier: Apache-2.0
"""The scikit-learn estimator for `nc_mlp`."""

from itertools import pairwise

import numpy as np
from sklearn.utils import check_random_state

from neurocores.errors import InputError
from neurocores.estimator import LearningClassifier
from neurocores.fixed import Ints, Reals
from neurocores.mlp import training
from neurocores.mlp.activation import ACTIVATIONS
from neurocores.mlp.build import MAX_COLUMNS, MAX_LAYERS, MAX_NEURONS, MlpBuild
from neurocores.mlp.initial import random_layer
from neurocores.mlp.model import MAX_RATE, MlpModel
from neurocores.scaling import Scaling

_MAX_STEPS = 300_000  # that a user may ask for
_REACH = 4  # features span at most ± this, in the core's values


class MLPClassifier(LearningClassifier[MlpModel]):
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

    def _fit(self, features: Reals, labels: Ints) -> None:
        random, steps = self._start(features, labels), training.default_steps(len(labels))
        if self.epochs is not None:
            self._check_range("epochs", 0, max(_MAX_STEPS * training.BATCH // len(labels), 1))
            steps = self.epochs * -(-len(labels) // training.BATCH)
        codes = self.scaling_.codes(features)
        self.model_ = training.train(self.model_, codes, labels, steps, random)
        self._set_rate(codes)

    def _update_learning(self, changed: set[str]) -> None:
        if "rate" in changed and self.rate is not None:
            self._check_range("rate", 0, MAX_RATE)
            self.model_.rate = int(self.rate)

    def _set_rate(self, codes: Ints) -> None:
        self.model_.rate = training.stable_rate(self.model_, codes)
        self._update_learning({"rate"})

    def _start(self, features: Reals, labels: Ints) -> np.random.RandomState:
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
        sizes = [features.shape[1], *map(int, hidden), len(self.classes_)]
        if sizes[0] >= MAX_COLUMNS or sizes[-1] > MAX_NEURONS:
            raise InputError(
                f"nc_mlp holds {MAX_COLUMNS - 1} features and {MAX_NEURONS} classes, "
                f"but this has {sizes[0]} and {sizes[-1]}"
            )
        self.scaling_ = Scaling.standardising(
            self._without_outliers(features), _REACH, self.value_frac
        )
        random: np.random.RandomState = check_random_state(self.random_state)
        self.model_ = MlpModel(
            tuple(random_layer(random, *pair, self.weight_w) for pair in pairwise(sizes)),
            (*[self.activation] * len(hidden), "sigmoid"),
            self.weight_w,
            self.value_frac,
        )
        self._set_rate(self.scaling_.codes(features))
        return random
