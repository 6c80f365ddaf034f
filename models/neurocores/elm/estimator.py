"""`ELMClassifier` and `ELMRegressor`."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import validate_data

from neurocores.core import Records
from neurocores.elm import recipes, training
from neurocores.elm.build import MAX_INPUTS, MAX_OUTPUTS, OUTPUT, ElmBuild
from neurocores.elm.model import ElmModel
from neurocores.errors import InputError
from neurocores.estimator import CoreClassifier, CoreEstimator
from neurocores.fixed import Format, Ints, Reals
from neurocores.scaling import Scaling

_MOST_RIDGE = 1e6


class _Elm(CoreEstimator[ElmModel]):
    ridge_: float

    def __init__(
        self,
        *,
        neurons: int = 256,
        activation: str = "relu",
        recipe: str = "data-aware",
        ridge: float | None = None,
        width: int = 12,
        lanes: int = 1,
        taps: int = 2,
        whole_range: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        """
        neurons: in the hidden layer.
        activation: "relu", or "step", which needs no multiplier.
        recipe: for the hidden layer. "data-aware": signed weights, and each neuron's hyperplane
            through a training row. "paper": the paper's weights and biases, made for two inputs.
        ridge: the penalty, as a share of a neuron's mean sum of squares. None chooses it by
            leave-one-out, and 0 is plain least squares.
        width: bits of a feature. The paper's recipe has its own, for codes from 1 to 128.
        lanes, taps: the neurons, and the inputs of each, that the core takes at a time. They
            change no result.
        whole_range: True never saturates a feature's far values, and False always does.
        """
        self.neurons = neurons
        self.activation = activation
        self.recipe = recipe
        self.ridge = ridge
        self.width = width
        self.lanes = lanes
        self.taps = taps
        self.whole_range = whole_range
        self.random_state = random_state

    @classmethod
    def paper(cls, **parameters: Any) -> Self:
        """The paper's own machine: its recipe, the step, and plain least squares."""
        preset: dict[str, Any] = {"recipe": "paper", "activation": "step", "ridge": 0}
        return cls(**preset | parameters)

    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        """The core does not learn, so a sample has no label."""
        samples = np.zeros(len(codes), self.model_.sample_layout)
        samples["features"] = codes
        return samples

    def _smallest_build(self) -> ElmBuild:
        """`tdata` is as wide as an output only if a narrower one would hold the lanes back."""
        narrow = self.model_.smallest_build().with_values({"LANES": self.lanes, "TAPS": self.taps})
        return min(narrow, narrow.with_values({"DATA_W": OUTPUT.width}), key=self.model_.cycles)

    def _solve(
        self, features: Reals, targets: Callable[[slice], Reals], outputs: int, *, one_gain: bool
    ) -> Reals:
        """Returns each output's codes for a unit of its target."""
        self._check_parameters()
        inputs = features.shape[1]
        if inputs > MAX_INPUTS or outputs > MAX_OUTPUTS:
            raise InputError(
                f"nc_elm holds {MAX_INPUTS} features and {MAX_OUTPUTS} classes or targets, "
                f"but this takes {inputs} and {outputs}"
            )
        random, is_paper = check_random_state(self.random_state), self.recipe == "paper"
        width = recipes.PAPER_INPUT_W if is_paper else int(self.width)
        most = Format(width).max
        code_range = recipes.PAPER_CODES if is_paper else (-most, most)
        self.scaling_ = Scaling.of(self._typical(features), *code_range)
        codes = self.scaling_.codes(features)
        if is_paper:
            weights, biases = recipes.paper(inputs, self.neurons, random)
        else:
            weights, biases = recipes.data_aware(codes, width, self.neurons, random)
        blank = np.zeros((self.neurons, outputs), dtype=np.int64)
        layer = ElmModel(weights, biases, blank, blank[0], self.activation == "relu", input_w=width)
        fit = training.fit(layer, codes, targets, self.ridge, one_gain=one_gain)
        self.model_, self.ridge_ = fit.model, float(fit.ridge)
        return fit.gains

    def _check_parameters(self) -> None:
        self._check_as(ElmBuild, "neurons", "lanes", "taps")
        self._check_choice("activation", ("relu", "step"))
        self._check_choice("recipe", ("data-aware", "paper"))
        if self.ridge is not None:
            self._check_range("ridge", 0, _MOST_RIDGE, whole=False)
        self._check_range("width", 2, 16)


class ELMClassifier(CoreClassifier[ElmModel], _Elm):
    """An extreme learning machine for `nc_elm`, with an output for each class. The largest wins."""

    def _fit(self, features: Reals, labels: Ints) -> None:
        classes = np.arange(len(self.classes_))

        def one_hot(rows: slice) -> Reals:
            return np.asarray(labels[rows, None] == classes, dtype=np.float64)

        self._solve(features, one_hot, len(classes), one_gain=True)


class ELMRegressor(MultiOutputMixin, RegressorMixin, _Elm):
    """An extreme learning machine for `nc_elm`, with an output for each target.

    A prediction is the core's output times `output_scale_` plus `output_offset_`. Both have the
    shape of one row of y, so no dimension at all for a plain column.
    """

    output_scale_: Reals
    output_offset_: Reals

    def _training_data(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Reals, Reals]:
        features, given = validate_data(self, X, y, dtype=np.float64, order="C", multi_output=True)
        self._start_afresh(y)
        return features, check_array(given, dtype=np.float64, ensure_2d=False, input_name="y")

    def _fit(self, features: Reals, values: Reals) -> None:
        table = values.reshape(len(values), -1)
        # Halving first keeps the widest range of doubles from overflowing.
        low, high = table.min(axis=0) / 2, table.max(axis=0) / 2
        middle, reach = high + low, high - low
        targets = (table - middle) / np.where(reach > 0, reach, 1)
        gains = self._solve(features, targets.__getitem__, len(middle), one_gain=False)
        self.output_scale_ = (reach / gains).reshape(values.shape[1:])
        self.output_offset_ = middle.reshape(values.shape[1:])

    def decode(self, results: Records) -> NDArray[Any]:
        outputs = results["outputs"].reshape(len(results), *np.shape(self.output_scale_))
        return np.asarray(outputs * self.output_scale_ + self.output_offset_)
