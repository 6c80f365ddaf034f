"""`MLPClassifier`."""

from itertools import pairwise

import numpy as np
from sklearn.utils import check_random_state

from neurocores.errors import InputError
from neurocores.estimator import LearningClassifier
from neurocores.fixed import Ints, Reals
from neurocores.mlp.activation import ACTIVATIONS
from neurocores.mlp.build import MAX_COLUMNS, MAX_LAYERS, MAX_NEURONS, MlpBuild
from neurocores.mlp.model import MAX_RATE, MlpModel
from neurocores.mlp.problems import random_layer
from neurocores.scaling import Scaling

_EPOCHS = 30
_LEAST_LESSONS = 3000
_FALL = 2  # halvings of the learning rate over a fit


class MLPClassifier(LearningClassifier[MlpModel]):
    """A multilayer perceptron, trained a sample at a time with the integer lessons of `nc_mlp`.

    Features are scaled to ±1. The outputs are sigmoids, one for each class.

    hidden: the neurons of the hidden layer, or of each of up to three.
    activation: of the hidden layers: "sigmoid", "ramp", "relu", "step" or "linear".
    rate: the learning rate starts at 2**-rate, and is halved twice.
    epochs: passes over the shuffled rows. None: 30, but 3,000 to 200,000 lessons in all.
    weight_w, value_frac: the widths of the core.
    lanes: the core's parallelism. It changes no result.
    """

    def __init__(
        self,
        *,
        hidden: int | tuple[int, ...] = 32,
        activation: str = "sigmoid",
        rate: int = 4,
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
        random = self._start(features, labels)
        samples = self.frames(self.scaling_.codes(features), labels)
        order = np.concatenate([random.permutation(len(samples)) for _ in range(self.epochs or 30)])
        for fall, rows in enumerate(np.array_split(order, _FALL + 1)):
            self.model_.rate = self.rate + fall
            self._learn(samples[rows])

    def _start(self, features: Reals, labels: Ints) -> np.random.RandomState:
        self._check_choice("activation", ACTIVATIONS)
        self._check_range("rate", 0, MAX_RATE - _FALL)
        self._check_as(MlpBuild, "weight_w", "value_frac", "lanes")
        hidden = np.ravel(self.hidden).tolist()
        if len(hidden) >= MAX_LAYERS or not all(
            size in range(1, MAX_NEURONS + 1) for size in hidden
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
        self.scaling_ = Scaling.of(features, -(1 << self.value_frac), 1 << self.value_frac)
        random: np.random.RandomState = check_random_state(self.random_state)
        self.model_ = MlpModel(
            tuple(random_layer(random, *pair, self.weight_w) for pair in pairwise(sizes)),
            (*[self.activation] * len(hidden), "sigmoid"),
            self.weight_w,
            self.value_frac,
            rate=self.rate,
        )
        return random
