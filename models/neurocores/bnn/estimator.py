# SPDX-License-Identifier: Apache-2.0
"""The scikit-learn estimator for `nc_bnn`."""

from dataclasses import replace
from math import prod

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from neurocores.adam import Floats
from neurocores.balance import oversampled
from neurocores.bnn import training
from neurocores.bnn.build import BnnBuild
from neurocores.bnn.folding import folded
from neurocores.bnn.layer import BnnLayer, Shape
from neurocores.bnn.model import BnnModel
from neurocores.classifier import CoreClassifier
from neurocores.core import Records
from neurocores.errors import InputError
from neurocores.fixed import Format, Ints, Reals
from neurocores.images import image_sizes
from neurocores.scaling import Scaling

_BYTE = Format(8)
_MAX_NEURONS = 4096
_MAX_EPOCHS = 100_000
_ROWS_AT_A_TIME = 1024  # bounds the copies that scaling makes

# The defaults were chosen on held-out training rows of digits, iris, MNIST and Fashion-MNIST.
_FILTERS = (32, 64)
_EPOCHS = 25
_MIN_STEPS, _MAX_STEPS, _MAX_DENSE_STEPS = 400, 4000, 20_000
_LARGE_SIDE = 16  # in a smaller image, a shift of one pixel is too much
_SHIFTED_EPOCHS = 10  # in fewer, shifts slow the learning more than they prevent overfitting
_NOISE, _FEW_ROWS = 0.3, 1500  # with more rows, the noise falls as the root of their number


class BNNClassifier(CoreClassifier[BnnModel]):
    """A binarised network for `nc_bnn`: convolutional for an image, and else dense.

    Features are bytes. Weights and hidden activations are +1 or -1.

    Parameters
    ----------
    image : str, tuple of int or None
        The rows, columns and perhaps channels of the features, as `"28x28"` or `"32x32x3"`.
    channels_first : bool
        Whether an image's features are one whole channel after another, not pixel by pixel.
    filters : int, tuple of int or None
        The channels that each 3x3 convolution makes; 2x2 max-pooling follows each. None takes 32
        and then 64, as far as the image is large enough.
    hidden : int or tuple of int
        The neurons of each hidden dense layer.
    epochs : int or None
        Passes over the rows. None takes 25, but more for a small table and fewer for a large one.
    shift : int or None
        The pixels by which training moves each image at random. None takes 1 for 10 epochs or more
        of images of at least 16x16, and else 0.
    lanes : int
        The neurons computed at once. They never change a result.
    balance : bool
        Whether the rows of a rare class count for more in `fit`, so that it is not ignored.
    whole_range : bool or None
        True keeps each feature's outliers, False saturates them, and None chooses by score.
        An image's pixels share one range, which is always whole.
    random_state : int, RandomState or None
        Seeds the first weights, and the order and distortion of the rows.

    Examples
    --------
    >>> BNNClassifier().fit([[0, 1], [1, 0]], ["a", "b"]).predict([[1, 0]]).tolist()
    ['b']
    """

    def __init__(
        self,
        *,
        image: str | tuple[int, ...] | None = None,
        channels_first: bool = False,
        filters: int | tuple[int, ...] | None = None,
        hidden: int | tuple[int, ...] = 256,
        epochs: int | None = None,
        shift: int | None = None,
        lanes: int = 1,
        balance: bool = True,
        whole_range: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.image = image
        self.channels_first = channels_first
        self.filters = filters
        self.hidden = hidden
        self.epochs = epochs
        self.shift = shift
        self.lanes = lanes
        self.balance = balance
        self.whole_range = whole_range
        self.random_state = random_state

    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        """Return the sample frames. They have no label, since the core does not learn."""
        return self.model_.samples(codes)

    def class_scores(self, results: Records) -> Reals:
        return np.asarray(results["scores"], np.float64)

    def score_text(self) -> str:
        return "The score of class i is `scores[i]`."

    def check_state(self) -> None:
        super().check_state()
        if np.shape(self.classes_) != (self.model_.outputs,):
            raise InputError("its classes and its outputs differ in number")

    def _heavy_tailed(self, features: Reals) -> NDArray[np.bool_]:
        """Return which features have outliers. Pixels share one range, so an image has none."""
        return super()._heavy_tailed(features if self.image is None else features[:1])

    def _fit(self, features: Reals, labels: Ints) -> None:
        self._check_as(BnnBuild, "lanes")
        rows, shape = oversampled(self._row_weights(labels)), self._shape(features.shape[1])
        recipe = self._recipe(shape, len(labels))
        blank = self._blank_model(shape, recipe)
        scaling = Scaling.of(self._without_outliers(features), _BYTE.min, _BYTE.max)
        if self.image is not None:
            low, high = (np.full(prod(shape), end) for end in (features.min(), features.max()))
            scaling = replace(scaling, low=low, high=high)
        random = check_random_state(self.random_state)
        network = training.train(_inputs(blank, scaling, features), labels, rows, recipe, random)
        self.model_, self.scaling_ = replace(blank, layers=folded(network)), scaling

    def _shape(self, features: int) -> Shape:
        if self.channels_first not in (False, True):
            raise InputError(f"channels_first is {self.channels_first!r}; it must be True or False")
        if self.image is None:
            for name in ("channels_first", "filters", "shift"):
                if getattr(self, name):
                    raise InputError(f"{name} is for images; also give image, as in 28x28")
            return 1, 1, features
        height, width, channels = (*image_sizes(self.image, features, channels=True), 1)[:3]
        return height, width, channels

    def _recipe(self, shape: Shape, rows: int) -> training.Recipe:
        side = min(shape[:2])
        if self.filters is None:
            # A convolution and its pooling need a side of 4, and two need 10.
            filters: tuple[int, ...] = _FILTERS[: (side >= 4) + (side >= 10)]
        else:
            filters = self._sizes("filters")
        if self.epochs is None:
            most = _MAX_STEPS if filters else _MAX_DENSE_STEPS
            steps = min(max(_EPOCHS * rows // training.BATCH, _MIN_STEPS), most)
        else:
            self._check_range("epochs", 1, _MAX_EPOCHS)
            steps = -(-self.epochs * rows // training.BATCH)
        if self.shift is None:
            shift = int(side >= _LARGE_SIDE and steps * training.BATCH >= _SHIFTED_EPOCHS * rows)
        else:
            self._check_range("shift", 0, side - 1)
            shift = int(self.shift)
        noise = 0.0 if side >= _LARGE_SIDE else _NOISE * min(_FEW_ROWS / rows, 1) ** 0.5
        hidden = self._sizes("hidden")
        return training.Recipe(filters, hidden, len(self.classes_), steps, shift, noise)

    def _sizes(self, name: str) -> tuple[int, ...]:
        given = getattr(self, name)
        sizes = given if isinstance(given, tuple | list) else (given,)
        for each in sizes:
            is_whole = isinstance(each, int | np.integer) and not isinstance(each, bool)
            if not (is_whole and 1 <= each <= _MAX_NEURONS):
                raise InputError(
                    f"{name} is {given!r}; give a whole number from 1 to {_MAX_NEURONS} "
                    "for each layer"
                )
        return tuple(map(int, sizes))

    def _blank_model(self, shape: Shape, recipe: training.Recipe) -> BnnModel:
        """Return a model of the recipe's sizes, to refuse one that is too large before training."""
        try:
            layers = [
                BnnLayer(np.ones(each, np.int8), np.zeros(each[0], np.int64), pool=len(each) > 2)
                for each in recipe.weight_shapes(shape)
            ]
            return BnnModel(tuple(layers), shape, channels_first=self.channels_first)
        except InputError as error:
            raise InputError(f"nc_bnn cannot hold this network: {error}") from None


def _inputs(model: BnnModel, scaling: Scaling, features: Reals) -> Floats:
    """Return what the model's first layer takes for each row."""
    parts = np.split(features, range(_ROWS_AT_A_TIME, len(features), _ROWS_AT_A_TIME))
    maps = [model.input_maps(model.samples(scaling.codes(part))) for part in parts]
    return np.concatenate(maps).astype(np.float32)
