# SPDX-License-Identifier: Apache-2.0
"""Quantises a floating-point dense network to an estimator for `nc_mlp`, using calibration rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.mlp.activation import activate
from neurocores.mlp.build import value_format, weight_format
from neurocores.mlp.clipping import without_limits
from neurocores.mlp.dense import Dense, check_fit, no_limits, outputs, sizes, spread_floor
from neurocores.mlp.estimator import MLPClassifier, MLPRegressor
from neurocores.mlp.model import MlpModel
from neurocores.mlp.training import stable_rate
from neurocores.scaling import Scaling

EstimatorT = TypeVar("EstimatorT", MLPClassifier, MLPRegressor)

WIDTHS = ((12, 6), (12, 8), (14, 8), (16, 8), (18, 8), (20, 8))  # WEIGHT_W, VALUE_FRAC

_MAX_WEIGHT = 8 - 2.0**-8  # at the narrowest width
_MAX_VALUE = 16
_HEADROOM = 2  # how much further than any calibration row a feature or value may go
_HEADROOM_OF_ONE_ROW = 40  # a few rows show little of a range, so they get this over their number
# Large features leave small weights, and so move bits from the weights to the values.
_REACHES = (1, 4, 16)
_NEGLIGIBLE = 0.005  # of the outputs' spread
_NEAR_BEST = 1.1  # times the minimum error of any width
_NEAR_BEST_REAL = 1.01  # the sigmoid's own error would hide rounding that moves a threshold
_GAINS = (2.0, 1.9, 2.1, 1.8, 2.2, 1.7, 2.3, 2.4)  # tanh(z) is near the core's sigmoid of 2z
_OUTPUT_GAINS = np.linspace(1.7, 2.3, 13)
_STEADY = 1e-4  # a neuron whose variance is well below this keeps its weights in the next layer
_WIDEST_GUESS = 1000  # times the widest range, for a constant feature with next to no weight
_ROWS_PER_WEIGHT = 4  # with fewer, a correction would fit only the calibration rows
_RIDGE = 0.003  # of the inputs' mean variance
_TRIAL_ROWS = 1024
_TINY = 1e-30


@dataclass(frozen=True, eq=False)
class _Plan:
    """Real weights within the core's range, for features that are spread over ±reach."""

    reach: int
    layers: tuple[Dense, ...]
    scale: Reals  # an output is the core's * scale + offset
    offset: Reals
    real: bool  # whether the outputs are values; if not, only the largest matters

    def rounded(self, low: Reals, high: Reals, widths: tuple[int, int]) -> tuple[Scaling, MlpModel]:
        weight_w, value_frac = widths
        weight = weight_format(weight_w)
        codes = tuple(
            weight.encode(np.column_stack([each.bias, each.weights]), "a weight")
            for each in self.layers
        )
        # The winner is the largest z under any activation. Only a sigmoid lets the chip learn on.
        names = tuple(map(_core_activation, self.layers))
        names = names if self.real else (*names[:-1], "sigmoid")
        max_code = min(self.reach << value_frac, value_format(value_frac).max)
        # The code of +16 does not exist, so the range gives up that step at both ends.
        trim = (high - low) / 2 * (1 - max_code / (self.reach << value_frac))
        scaling = Scaling(low + trim, high - trim, -max_code, max_code)
        return scaling, MlpModel(codes, names, weight_w, value_frac, targets=self.real)


def quantise(
    layers: Sequence[Dense],
    rows: Reals,
    classes: NDArray[Any],
    widths: Sequence[tuple[int, int]] = WIDTHS,
    limits: Reals | None = None,
) -> MLPClassifier:
    """Return the network at the first of `widths` that costs it next to nothing on these rows.

    Output i stands for `classes[i]`, and the largest wins. The last activation becomes a sigmoid.
    The features saturate at `limits` [low or high, feature], if not sooner.
    """
    check_fit(layers)
    inputs, *_, count = sizes(layers)
    if rows.shape[1] != inputs or not len(classes) == len(set(classes)) == count:
        raise InputError(f"the network needs {inputs} features and {count} different classes")
    # `classes_` is sorted. What all outputs share decides nothing, and would use up their range.
    order, last = np.argsort(classes), layers[-1]
    last = Dense(last.weights[order] - last.weights.mean(0), last.bias[order] - last.bias.mean())
    estimator, _ = _quantised(MLPClassifier, (*layers[:-1], last), rows, widths, limits)
    estimator.classes_ = classes[order]
    return estimator


def quantise_regressor(
    layers: Sequence[Dense],
    rows: Reals,
    widths: Sequence[tuple[int, int]] = WIDTHS,
    limits: Reals | None = None,
    rescale: tuple[Reals | float, Reals | float] = (1.0, 0.0),
) -> MLPRegressor:
    """Like `quantise`, but predict the last layer's values * scale + offset, from `rescale`."""
    check_fit(layers)
    estimator, plan = _quantised(MLPRegressor, layers, rows, widths, limits)
    scale, offset = rescale
    shape = plan.scale.shape if len(plan.scale) > 1 else ()
    estimator.output_scale_ = (plan.scale * scale / 2**estimator.value_frac).reshape(shape)
    estimator.output_offset_ = (plan.offset * scale + offset).reshape(shape)
    return estimator


def _quantised(
    kind: type[EstimatorT],
    layers: Sequence[Dense],
    rows: Reals,
    widths: Sequence[tuple[int, int]],
    limits: Reals | None,
) -> tuple[EstimatorT, _Plan]:
    real = kind is MLPRegressor
    limits = no_limits(rows.shape[1]) if limits is None else limits
    rows = rows.clip(*limits)
    # About the mean, a bias is its neuron's mean z, which fits where the bias at 0 may not.
    middle = rows.mean(axis=0).clip(rows.min(axis=0), rows.max(axis=0))
    headroom = max(_HEADROOM, _HEADROOM_OF_ONE_ROW / len(rows))
    radius = _radii(layers[0], rows, middle, headroom)
    ends = np.array([middle - radius, middle + radius])
    low, high = ends.clip(*limits)
    cut = (ends != [low, high]).any(axis=0)
    middle, radius = np.where(cut, [(high + low) / 2, (high - low) / 2], [middle, radius])

    plain, scale, offset = without_limits(layers, rows, headroom)
    if real and plain[-1].activation == "linear":  # a mean would use up the output's range
        offset = outputs(plain, rows).mean(axis=0)
        plain[-1] = plain[-1].scaled(scale, -offset)
    trial = rows[np.random.RandomState(0).permutation(len(rows))[:_TRIAL_ROWS]]
    peaks = [headroom * peak for peak in _peaks(plain, rows, real=real)]
    plans = [_plan(plain, peaks, trial, middle, radius, reach, real=real) for reach in _REACHES]
    plans = [replace(e, scale=e.scale * scale, offset=e.offset * scale + offset) for e in plans]
    plan, scaling, model = _narrowest(plans, low, high, trial, layers, widths)
    model.rate = stable_rate(model, scaling.codes(trial))

    estimator = kind(
        hidden=tuple(sizes(layers)[1:-1]),
        activation=model.activations[0],
        weight_w=model.weight_w,
        value_frac=model.value_frac,
    )
    estimator.scaling_, estimator.model_, estimator.n_features_in_ = scaling, model, model.inputs
    return estimator, plan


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
    return layer.activation if layer.activation in ("relu", "ramp", "linear") else "sigmoid"


def _peaks(layers: Sequence[Dense], rows: Reals, *, real: bool) -> list[Reals]:
    """Return each neuron's largest z, in the direction in which saturation would matter."""
    peaks = []
    for layer in layers:
        z = layer.z(rows)
        if layer is layers[-1] and not real:  # one scale for all, and only a loser may saturate
            peaks.append(np.full(z.shape[1], z.max()))
        elif layer.activation == "relu":  # one that never fired here may yet do so
            # A winner survives saturation but a value does not, so room counts from the mean.
            below = np.maximum(-z.mean(axis=0), 0) / _HEADROOM if real else 0
            peaks.append(np.maximum(z.max(axis=0) + below, z.std(axis=0)))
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
    *,
    real: bool,
) -> _Plan:
    """Rescale the layers to the core's range. A float value is the core's * scale + offset."""
    scale, offset = radius / reach, middle
    values = np.divide(rows - offset, scale, out=np.zeros_like(rows), where=scale > 0)
    tops = np.geomspace(reach, _MAX_VALUE, len(layers) + 1)[1:]
    planned: list[Dense] = []
    for layer, peak, top in zip(layers, peaks, tops, strict=True):
        folded = layer.fed(scale, offset)
        if real and planned and _core_activation(planned[-1]) == "sigmoid":
            folded = _corrected(folded, values, layer.z(rows))
        rows = layer.values(rows)
        largest = np.maximum(abs(folded.weights).max(axis=1), abs(folded.bias))
        room = _MAX_WEIGHT / np.maximum(largest, _TINY)
        if layer.activation == "ramp":
            gain, scale, offset = np.minimum(1, room), np.ones_like(room), np.zeros_like(room)
        elif _core_activation(layer) == "sigmoid" and layer is layers[-1]:
            gain, scale, offset = _fit_output_sigmoid(layer, folded.z(values), rows, room)
        elif _core_activation(layer) == "sigmoid":
            gain, scale, offset = _fit_sigmoid(layer, folded.z(values), rows, room)
        else:  # these commute with a positive gain, which the next layer undoes
            gain = np.minimum(top / np.maximum(peak, _TINY), room)
            if layer is layers[-1] and not real:
                gain[:] = gain.min()
            scale, offset = 1 / gain, np.zeros_like(gain)
        planned.append(folded.scaled(gain))
        values = activate(_core_activation(layer), planned[-1].z(values))[0]
    return _Plan(reach, tuple(planned), scale, offset, real)


def _corrected(layer: Dense, inputs: Reals, wanted: Reals) -> Dense:
    """Adjust a layer by ridge regression, so that the core's inexact sigmoids give its z."""
    count, mean = inputs.shape[1], inputs.mean(axis=0)
    if len(inputs) < _ROWS_PER_WEIGHT * count:
        return layer
    centred, error = inputs - mean, wanted - layer.z(inputs)
    ridge = _RIDGE * len(inputs) * max(centred.var(axis=0).mean(), _STEADY) * np.eye(count)
    step = np.linalg.solve(centred.T @ centred + ridge, centred.T @ error).T
    bias = layer.bias + error.mean(axis=0) - step @ mean
    return replace(layer, weights=layer.weights + step, bias=bias)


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


def _fit_output_sigmoid(
    layer: Dense, z: Reals, wanted: Reals, room: Reals
) -> tuple[Reals, Reals, Reals]:
    """Fit only the gain, so that an output keeps the range and the midpoint of its activation."""
    unit = 0.5 if layer.activation == "logistic" else 1.0
    gains = np.minimum(_OUTPUT_GAINS[:, None] * unit, room)
    fits = (activate("sigmoid", z * each)[0] * unit + 1 - unit for each in gains)
    best = np.argmin([((each - wanted) ** 2).mean(axis=0) for each in fits], axis=0)
    return gains[best, np.arange(len(room))], np.full_like(room, unit), np.full_like(room, 1 - unit)


def _narrowest(
    plans: Sequence[_Plan],
    low: Reals,
    high: Reals,
    rows: Reals,
    layers: Sequence[Dense],
    choices: Sequence[tuple[int, int]],
) -> tuple[_Plan, Scaling, MlpModel]:
    """Return the model at the narrowest good widths, judged by outputs and not just by winners."""
    wanted = outputs(layers, rows)
    spread = np.sqrt(wanted.var(axis=0).mean())
    if plans[0].real:
        spread = np.maximum(wanted.std(axis=0), spread_floor(layers, rows))

    def error(plan: _Plan, scaling: Scaling, model: MlpModel) -> float:
        last = model.forward(scaling.codes(rows))[-1]
        if plan.real:
            apart = model.value.decode(last.values) * plan.scale + plan.offset - wanted
        else:
            lowest = -_MAX_VALUE * plan.scale
            apart = model.value.decode(last.z) * plan.scale - np.maximum(wanted, lowest)
        squares = ((apart / np.maximum(spread, _TINY)) ** 2).mean(axis=0)
        return float(np.sqrt(squares.max() if plan.real else squares.mean()))

    trials = []
    for widths in choices:
        rounded = [(plan, *plan.rounded(low, high, widths)) for plan in plans]
        errors = [error(*each) for each in rounded]
        trials.append((min(errors), rounded[np.argmin(errors)]))
        if min(errors) <= _NEGLIGIBLE:
            return trials[-1][1]
    near = _NEAR_BEST_REAL if plans[0].real else _NEAR_BEST
    min_error = min(each for each, _ in trials)
    return next(model for each, model in trials if each <= near * min_error)
