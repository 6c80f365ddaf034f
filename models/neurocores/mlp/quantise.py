# SPDX-License-Identifier: Apache-2.0
"""Quantises a floating-point dense network to an `MLPClassifier`, using calibration rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.mlp.activation import activate
from neurocores.mlp.build import value_format, weight_format
from neurocores.mlp.dense import Dense, check_fit, outputs, sizes
from neurocores.mlp.estimator import MLPClassifier
from neurocores.mlp.model import MlpModel
from neurocores.mlp.training import stable_rate
from neurocores.scaling import Scaling

WIDTHS = ((12, 6), (12, 8), (14, 8), (16, 8), (18, 8), (20, 8))  # WEIGHT_W, VALUE_FRAC

_MAX_WEIGHT = 8 - 2.0**-8  # at the narrowest width
_MAX_VALUE = 16
_HEADROOM = 2  # how much further than any calibration row a feature or value may go
_HEADROOM_OF_ONE_ROW = 40  # a few rows show little of a range, so they get this over their number
# Large features leave small weights, and so move bits from the weights to the values.
_REACHES = (1, 4, 16)
_NEGLIGIBLE = 0.005  # of the outputs' spread
_NEAR_BEST = 1.1  # times the minimum error of any width
_GAINS = (2.0, 1.9, 2.1, 1.8, 2.2, 1.7, 2.3, 2.4)  # tanh(z) is near the core's sigmoid of 2z
_STEADY = 1e-4  # a neuron whose variance is well below this keeps its weights in the next layer
_WIDEST_GUESS = 1000  # times the widest range, for a constant feature with next to no weight
_TRIAL_ROWS = 1024
_TINY = 1e-30


@dataclass(frozen=True, eq=False)
class _Plan:
    """Real weights within the core's range, for features that are spread over ±reach."""

    reach: int
    layers: tuple[Dense, ...]
    gain: float  # of the outputs

    def rounded(self, low: Reals, high: Reals, widths: tuple[int, int]) -> tuple[Scaling, MlpModel]:
        weight_w, value_frac = widths
        weight = weight_format(weight_w)
        codes = tuple(
            weight.encode(np.column_stack([each.bias, each.weights]), "a weight")
            for each in self.layers
        )
        # The winner is the largest z under any activation. Only a sigmoid lets the chip learn on.
        names = (*map(_core_activation, self.layers[:-1]), "sigmoid")
        max_code = min(self.reach << value_frac, value_format(value_frac).max)
        # The code of +16 does not exist, so the range gives up that step at both ends.
        trim = (high - low) / 2 * (1 - max_code / (self.reach << value_frac))
        scaling = Scaling(low + trim, high - trim, -max_code, max_code)
        return scaling, MlpModel(codes, names, weight_w, value_frac)


def quantise(
    layers: Sequence[Dense],
    rows: Reals,
    classes: NDArray[Any],
    widths: Sequence[tuple[int, int]] = WIDTHS,
) -> MLPClassifier:
    """Return the network at the first of `widths` that costs it next to nothing on these rows.

    Output i stands for `classes[i]`, and the largest wins. The last activation becomes a sigmoid.
    """
    check_fit(layers)
    inputs, *hidden, count = sizes(layers)
    if rows.shape[1] != inputs or not len(classes) == len(set(classes)) == count:
        raise InputError(f"the network needs {inputs} features and {count} different classes")
    # `classes_` is sorted. What all outputs share decides nothing, and would use up their range.
    order, last = np.argsort(classes), layers[-1]
    last = Dense(last.weights[order] - last.weights.mean(0), last.bias[order] - last.bias.mean())
    layers = (*layers[:-1], last)

    # About the mean, a bias is its neuron's mean z, which fits where the bias at 0 may not.
    middle = rows.mean(axis=0).clip(rows.min(axis=0), rows.max(axis=0))
    headroom = max(_HEADROOM, _HEADROOM_OF_ONE_ROW / len(rows))
    radius = _radii(layers[0], rows, middle, headroom)
    trial = rows[np.random.RandomState(0).permutation(len(rows))[:_TRIAL_ROWS]]
    peaks = [headroom * peak for peak in _peaks(layers, rows)]
    plans = [_plan(layers, peaks, trial, middle, radius, reach) for reach in _REACHES]
    scaling, model = _narrowest(plans, middle - radius, middle + radius, trial, layers, widths)
    model.rate = stable_rate(model, scaling.codes(trial))

    estimator = MLPClassifier(
        hidden=tuple(hidden),
        activation=model.activations[0],
        weight_w=model.weight_w,
        value_frac=model.value_frac,
    )
    estimator.scaling_, estimator.model_ = scaling, model
    estimator.classes_, estimator.n_features_in_ = classes[order], inputs
    return estimator


def _radii(first: Dense, rows: Reals, middle: Reals, headroom: float) -> Reals:
    """Return how far each feature may go from its middle before it saturates.

    One that is constant in these rows may still vary in use. It gets the range over which it moves
    the first layer as much as a typical feature does.
    """
    radius = headroom * np.maximum(rows.max(axis=0) - middle, middle - rows.min(axis=0))
    pull = np.linalg.norm(first.weights, axis=0)
    effects = (radius * pull)[radius * pull > 0]
    if not effects.size:
        return np.asarray(radius)
    guess = np.minimum(np.median(effects) / np.maximum(pull, _TINY), _WIDEST_GUESS * radius.max())
    return np.asarray(np.where(radius > 0, radius, guess))


def _core_activation(layer: Dense) -> str:
    return layer.activation if layer.activation in ("relu", "linear") else "sigmoid"


def _peaks(layers: Sequence[Dense], rows: Reals) -> list[Reals]:
    """Return each neuron's largest z, in the direction in which saturation would matter."""
    peaks = []
    for layer in layers:
        z = layer.z(rows)
        if layer is layers[-1]:  # one scale for all, and only a loser may saturate
            peaks.append(np.full(z.shape[1], z.max()))
        elif layer.activation == "relu":  # one that never fired here may yet do so
            peaks.append(np.maximum(z.max(axis=0), z.std(axis=0)))
        else:
            peaks.append(abs(z).max(axis=0))
        rows = layer.values(rows)
    return peaks


def _plan(
    layers: Sequence[Dense],
    peaks: Sequence[Reals],
    rows: Reals,
    middle: Reals,
    radius: Reals,
    reach: int,
) -> _Plan:
    """Rescale the layers to the core's range. A float value is the core's * scale + offset."""
    scale, offset = radius / reach, middle
    values = np.divide(rows - offset, scale, out=np.zeros_like(rows), where=scale > 0)
    tops = np.geomspace(reach, _MAX_VALUE, len(layers) + 1)[1:]
    planned = []
    for layer, peak, top in zip(layers, peaks, tops, strict=True):
        rows = layer.values(rows)
        folded = layer.fed(scale, offset)
        largest = np.maximum(abs(folded.weights).max(axis=1), abs(folded.bias))
        room = _MAX_WEIGHT / np.maximum(largest, _TINY)
        if _core_activation(layer) == "sigmoid":
            gain, scale, offset = _fit_sigmoid(layer, folded.z(values), rows, room)
        else:  # these commute with a positive gain, which the next layer undoes
            gain = np.minimum(top / np.maximum(peak, _TINY), room)
            if layer is layers[-1]:
                gain[:] = gain.min()
            scale, offset = 1 / gain, np.zeros_like(gain)
        planned.append(folded.scaled(gain))
        values = activate(_core_activation(layer), planned[-1].z(values))[0]
    return _Plan(reach, tuple(planned), float(gain[0]))


def _fit_sigmoid(layer: Dense, z: Reals, wanted: Reals, room: Reals) -> tuple[Reals, Reals, Reals]:
    """Fit wanted ≈ the core's sigmoid(z * gain) * scale + offset for each neuron."""
    unit = 0.5 if layer.activation == "logistic" else 1.0  # logistic(z) = (tanh(z / 2) + 1) / 2
    fits, errors = [], []
    for each in _GAINS:
        gain = np.minimum(each * unit, room)
        got = activate("sigmoid", z * gain)[0]
        covariance = ((got - got.mean(axis=0)) * wanted).mean(axis=0)
        scale = (covariance + _STEADY * unit) / (got.var(axis=0) + _STEADY)
        rest = wanted - got * scale
        fits.append((gain, scale, rest.mean(axis=0)))
        errors.append(rest.var(axis=0))
    gain, scale, offset = np.array(fits)[np.argmin(errors, axis=0), :, np.arange(len(room))].T
    return gain, scale, offset


def _narrowest(
    plans: Sequence[_Plan],
    low: Reals,
    high: Reals,
    rows: Reals,
    layers: Sequence[Dense],
    choices: Sequence[tuple[int, int]],
) -> tuple[Scaling, MlpModel]:
    """Return the model at the narrowest good widths, judged by outputs and not just by winners."""
    wanted = outputs(layers, rows)
    trials = []
    for widths in choices:
        rounded = [plan.rounded(low, high, widths) for plan in plans]
        errors = []
        for plan, (scaling, model) in zip(plans, rounded, strict=True):
            got = model.value.decode(model.forward(scaling.codes(rows))[-1].z)
            error = got / plan.gain - np.maximum(wanted, -_MAX_VALUE / plan.gain)
            errors.append(np.sqrt(np.mean(error**2)))
        trials.append((min(errors), rounded[np.argmin(errors)]))
        if min(errors) <= _NEGLIGIBLE * np.sqrt(wanted.var(axis=0).mean()):
            return trials[-1][1]
    min_error = min(error for error, _ in trials)
    return next(each for error, each in trials if error <= _NEAR_BEST * min_error)
