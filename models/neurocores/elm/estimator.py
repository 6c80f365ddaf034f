# SPDX-License-Identifier: Apache-2.0
"""scikit-learn estimators for `nc_elm`."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from neurocores.classifier import CoreClassifier
from neurocores.core import Records
from neurocores.elm import recipes, training
from neurocores.elm.build import MAX_INPUTS, MAX_OUTPUTS, OUTPUT, ElmBuild
from neurocores.elm.model import ElmModel
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Format, Ints, Reals
from neurocores.regressor import CoreRegressor
from neurocores.scaling import Scaling

_MAX_RIDGE = 1e6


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
        """Return an estimator with the paper's settings: its recipe, the step, and no ridge."""
        preset: dict[str, Any] = {"recipe": "paper", "activation": "step", "ridge": 0}
        return cls(**preset | parameters)

    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        """Return the sample frames. They have no label, since the core does not learn."""
        samples = np.zeros(len(codes), self.model_.sample_layout)
        samples["features"] = codes
        return samples

    def smallest_logic(self) -> dict[str, Any]:
        return {"lanes": 1, "taps": 1}

    def _smallest_build(self) -> ElmBuild:
        """Return the build, with `tdata` as wide as an output only if that saves cycles."""
        narrow = self.model_.smallest_build().with_values({"LANES": self.lanes, "TAPS": self.taps})
        return min(narrow, narrow.with_values({"DATA_W": OUTPUT.width}), key=self.model_.cycles)

    def _solve(
        self,
        features: Reals,
        targets: Callable[[slice], Reals],
        outputs: int,
        *,
        one_gain: bool,
        row_weights: Ints | None = None,
    ) -> Reals:
        """Fit `model_`, and return each output's gain in codes per unit of its target."""
        self._check_parameters()
        inputs = features.shape[1]
        if inputs > MAX_INPUTS or outputs > MAX_OUTPUTS:
            raise InputError(
                f"nc_elm holds {MAX_INPUTS} features and {MAX_OUTPUTS} classes or targets, "
                f"but this takes {inputs} and {outputs}"
            )
        random, is_paper = check_random_state(self.random_state), self.recipe == "paper"
        width = recipes.PAPER_INPUT_W if is_paper else int(self.width)
        max_code = Format(width).max
        code_range = recipes.PAPER_CODES if is_paper else (-max_code, max_code)
        self.scaling_ = Scaling.of(self._without_outliers(features), *code_range)
        codes = self.scaling_.codes(features)
        if is_paper:
            weights, biases = recipes.paper(inputs, self.neurons, random)
        else:
            weights, biases = recipes.data_aware(codes, width, self.neurons, random)
        blank = np.zeros((self.neurons, outputs), dtype=np.int64)
        layer = ElmModel(weights, biases, blank, blank[0], self.activation == "relu", input_w=width)
        fit = training.fit(
            layer, codes, targets, self.ridge, one_gain=one_gain, row_weights=row_weights
        )
        self.model_, self.ridge_ = fit.model, float(fit.ridge)
        return fit.gains

    def _check_parameters(self) -> None:
        self._check_as(ElmBuild, "neurons", "lanes", "taps")
        self._check_choice("activation", ("relu", "step"))
        self._check_choice("recipe", ("data-aware", "paper"))
        if self.ridge is not None:
            self._check_range("ridge", 0, _MAX_RIDGE, whole=False)
        self._check_range("width", 2, 16)


class ELMClassifier(CoreClassifier[ElmModel], _Elm):
    """An extreme learning machine for `nc_elm`, with one output per class. The largest wins.

    Parameters
    ----------
    neurons : int
        Neurons of the hidden layer.
    activation : {"relu", "step"}
        The hidden activation. The step needs no multiplier.
    recipe : {"data-aware", "paper"}
        How the hidden layer is drawn: weights of ±1 to ±8 with each hyperplane through a training
        row, or the paper's weights and biases, which are made for two inputs.
    ridge : float or None
        The penalty, as a fraction of a neuron's mean sum of squares. None chooses it by leave-one-
        out, and 0 is plain least squares.
    width : int
        Bits of a feature. The paper's recipe ignores it, and uses codes from 1 to 128.
    lanes, taps : int
        The neurons, and the inputs of each, computed at once. They never change a result.
    balance : bool
        Whether the rows of a rare class count for more in `fit`, so that it is not ignored.
    whole_range : bool or None
        True keeps each feature's outliers, False saturates them, and None chooses by score.
    random_state : int, RandomState or None
        Seeds the hidden layer.

    Attributes
    ----------
    ridge_ : float
        The penalty that was used.

    Examples
    --------
    >>> ELMClassifier().fit([[0, 1], [1, 0]], ["a", "b"]).predict([[1, 0]]).tolist()
    ['b']
    """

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
        balance: bool = True,
        whole_range: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        super().__init__(
            neurons=neurons,
            activation=activation,
            recipe=recipe,
            ridge=ridge,
            width=width,
            lanes=lanes,
            taps=taps,
            whole_range=whole_range,
            random_state=random_state,
        )
        self.balance = balance

    def class_scores(self, results: Records) -> Reals:
        return np.asarray(results["outputs"], np.float64)

    def score_text(self) -> str:
        return "The score of class i is `outputs[i]`."

    def _fit(self, features: Reals, labels: Ints) -> None:
        classes = np.arange(len(self.classes_))

        def one_hot(rows: slice) -> Reals:
            return np.asarray(labels[rows, None] == classes, dtype=np.float64)

        self._solve(
            features, one_hot, len(classes), one_gain=True, row_weights=self._row_weights(labels)
        )


class ELMRegressor(CoreRegressor[ElmModel], _Elm):
    """An extreme learning machine for `nc_elm`, with one output per target.

    Its parameters and `ridge_` are those of `ELMClassifier`, less `balance`.

    Attributes
    ----------
    output_scale_, output_offset_ : ndarray
        A prediction is the core's output times the scale, plus the offset. Both have the shape of
        one row of y.

    Examples
    --------
    >>> ELMRegressor(ridge=0).fit([[0], [1], [2]], [0, 5, 10]).predict([[1]]).round().tolist()
    [5.0]
    """

    def _fit(self, features: Reals, values: Reals) -> None:
        table = values.reshape(len(values), -1)
        # Halving first keeps the widest range of doubles from overflowing.
        low, high = table.min(axis=0) / 2, table.max(axis=0) / 2
        middle, reach = high + low, high - low
        targets = (table - middle) / np.where(reach > 0, reach, 1)
        gains = self._solve(features, targets.__getitem__, len(middle), one_gain=False)
        self.output_scale_ = (reach / gains).reshape(values.shape[1:])
        self.output_offset_ = middle.reshape(values.shape[1:])
