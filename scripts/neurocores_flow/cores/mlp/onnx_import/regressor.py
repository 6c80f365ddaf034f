# SPDX-License-Identifier: Apache-2.0
"""Converts a network with real outputs, and measures its error against onnxruntime."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import r2_score

from neurocores.fixed import Reals
from neurocores.mlp.dense import outputs, spread_floor
from neurocores.mlp.estimator import MLPRegressor
from neurocores.mlp.quantise import quantise_regressor
from neurocores.tails import without_tails
from neurocores_flow.cores.mlp.onnx_import.graph import DenseNetwork
from neurocores_flow.data import Rows

_ERROR_PER_POINT = 5  # percent of an output's spread, for each point of --max-loss
_FLOAT32_NOISE = 1e-5  # of an output's size; below this, onnxruntime's own rounding shows


@dataclass(frozen=True)
class OutputError:
    """How far some outputs are from onnxruntime's."""

    rms: float  # this and `largest` are in the outputs' own units
    largest: float
    percent: float  # the RMS error of the worst output, over that output's spread
    worst: int
    flipped: float = 0.0  # percent of probabilities that are on the other side of 0.5

    def fault(self, max_loss: float) -> str | None:
        """Return why the outputs fail the `max_loss` limit, or None if they pass."""
        limit = _ERROR_PER_POINT * max_loss
        if not self.percent <= limit and max_loss < 100:
            return (
                f"has an error of {self.percent:.2f}% of the spread of output {self.worst + 1}, "
                f"more than {limit:g}%"
            )
        if self.flipped > max_loss:
            return f"moves {self.flipped:.2f}% of the outputs across 0.5, more than {max_loss:g}%"
        return None


@dataclass(frozen=True, eq=False)
class Regression:
    network: DenseNetwork
    reason: str  # for which the outputs are taken as real values
    estimator: MLPRegressor
    comparison: OutputError  # of the integer model
    reading: OutputError  # of the dense layers, in floating point
    scores: tuple[float, float] | None  # R² of onnxruntime and of the integer model
    far: str | None  # the first cell that is far from the rest of its column
    notes: tuple[str, ...]


def convert_regressor(
    network: DenseNetwork,
    rows: Rows,
    wanted: Reals,
    reason: str,
    widths: Sequence[tuple[int, int]],
) -> Regression:
    """Quantise the network for rows on which onnxruntime gives `wanted` [row, output]."""
    limits, notes = network.features.limits, rows.notes
    estimator = quantise_regressor(
        network.layers, rows.features, widths, limits, (network.scale, network.offset)
    )
    got = estimator.predict(rows.features).reshape(wanted.shape)
    clipped = rows.features.clip(*limits)
    read = outputs(network.layers, clipped) * network.scale + network.offset
    far = without_tails(clipped) != clipped
    comparison, reading = (
        _error(network, clipped, wanted, each, ~far.any(axis=1)) for each in (got, read)
    )
    scores = None
    if rows.target is not None and rows.target.size == wanted.size:
        truth = rows.target.reshape(wanted.shape)
        if np.isfinite(truth).all():
            scores = float(r2_score(truth, wanted)), float(r2_score(truth, got))
    elif rows.target is not None:
        notes += (f"one target column cannot score {wanted.shape[1]} outputs, so it is not used",)
        rows = replace(rows, target_name=None)
    if scores and scores[0] <= 0:
        notes += (
            "the network does no better than the targets' mean; check the columns' order, and "
            "whether features or targets were scaled outside the graph",
        )
    rows.name_columns(estimator)
    cells = (f"line {rows.lines[row]}, {rows.feature_name(at)!r}" for row, at in np.argwhere(far))
    first = next(cells, None)
    return Regression(network, reason, estimator, comparison, reading, scores, first, notes)


def _error(
    network: DenseNetwork,
    features: Reals,
    wanted: Reals,
    got: Reals,
    typical: np.typing.NDArray[np.bool_],
) -> OutputError:
    """Judge the typical rows alone too, since one far row widens a spread enough to hide all."""
    shares = np.zeros(wanted.shape[1])
    for part in (slice(None), typical) if typical.sum() > 1 else (slice(None),):
        floor = spread_floor(network.layers, features[part]) * abs(network.scale)
        floor = np.maximum(floor, _FLOAT32_NOISE * abs(wanted[part]).mean(axis=0))
        spread = np.maximum(wanted[part].std(axis=0), floor).clip(np.finfo(np.float32).tiny)
        shares = np.maximum(shares, np.sqrt(((got - wanted)[part] ** 2).mean(axis=0)) / spread)
    flipped = ((got > 0.5) != (wanted > 0.5)).mean() if network.gives_probabilities else 0
    return OutputError(
        rms=float(np.sqrt(np.mean((got - wanted) ** 2))),
        largest=float(abs(got - wanted).max()),
        percent=100 * float(shares.max()),
        worst=int(shares.argmax()),
        flipped=100 * float(flipped),
    )
