# SPDX-License-Identifier: Apache-2.0
"""Converts an ONNX file to an estimator, and measures the loss on a calibration table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores.mlp.build import MlpBuild
from neurocores.mlp.dense import outputs, sizes
from neurocores.mlp.estimator import MLPClassifier
from neurocores.mlp.quantise import WIDTHS, quantise
from neurocores.tails import without_tails
from neurocores_flow.cores.mlp.onnx_import.classes import Classes, name_outputs
from neurocores_flow.cores.mlp.onnx_import.evidence import check_labels, find_doubt
from neurocores_flow.cores.mlp.onnx_import.graph import DenseNetwork, read_network
from neurocores_flow.cores.mlp.onnx_import.runtime import Reference
from neurocores_flow.data import Rows, rows_for, training_rows
from neurocores_flow.data.cells import counted, listed

_MIN_ROWS = 3
_FEW_ROWS = 100  # below this, one row is more than a point
_CHANGES_PER_POINT = 5  # equal scores can hide different answers, if the network is often wrong
_MIN_CLASS_ROWS = 3  # fewer may all lie on the edge of their class
_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Comparison:
    """Row counts from comparing two classifiers. Without labels, the `right` counts are None."""

    rows: int
    agreed: int
    float_right: int | None = None
    integer_right: int | None = None
    lost_classes: tuple[str, ...] = ()  # that the network gives, and the integer model never

    def fault(self, max_loss: float) -> str | None:
        """Return why the integer model fails the `max_loss` limit, or None if it passes."""
        changed = 100 * (self.rows - self.agreed) / self.rows
        max_changed = max_loss
        if self.float_right is not None and self.integer_right is not None:
            lost = 100 * (self.float_right - self.integer_right) / self.rows
            if lost > max_loss:
                return f"loses {lost:.2f} points of accuracy, more than {max_loss:g}"
            max_changed *= _CHANGES_PER_POINT
        if changed > max_changed:
            return f"changes the answer on {changed:.2f}% of the rows, more than {max_changed:g}%"
        if self.lost_classes and max_loss < 100:
            return f"never answers {listed(self.lost_classes)}, as the network does"
        return None


@dataclass(frozen=True, eq=False)
class Conversion:
    network: DenseNetwork
    classes: Classes
    estimator: MLPClassifier
    comparison: Comparison  # of the integer model with onnxruntime
    reading: Comparison  # of the dense layers, in floating point, with onnxruntime
    notes: tuple[str, ...]


def convert(
    model: Path,
    table: Path,
    *,
    target: str | None = None,
    labels: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    like: MlpBuild | None = None,
) -> Conversion:
    """Quantise the network for the table's rows; with `like`, so that it runs on that build."""
    network = read_network(model)
    rows = _read_rows(table, target, sizes(network.layers)[0], header, decimal)
    reference = Reference.of(network, rows.features, rows.lines)
    winners = reference.winners
    doubt = find_doubt(network, reference, rows.lines)
    if doubt and labels is not None and doubt.settled_by_names:
        doubt = None
    if doubt and rows.target is None:
        raise doubt.error()
    classes = name_outputs(network, labels, rows.target, winners)
    wanted = classes.labels[winners]
    widths = [(like.weight_w, like.value_frac)] if like else WIDTHS
    estimator = _closest(network, rows, classes, wanted, widths)
    got = estimator.predict(rows.features)

    rows.name_columns(estimator)
    float_right = integer_right = None
    label_notes: tuple[str, ...] = ()
    if rows.target_at is not None:
        # Read again, so that the labels are spelt as the model's classes are.
        truth = rows_for(estimator, table, header=header, decimal=decimal).target
        assert truth is not None
        expected = _outputs_of(truth, classes, table)
        label_notes = check_labels(network, rows, winners, expected, doubt)
        float_right, integer_right = (int((each == truth).sum()) for each in (wanted, got))
    if like:
        try:
            estimator.use_build(like)
        except InputError as error:
            raise InputError(f"the network is too large for the build of --like: {error}") from None
    given, counts = np.unique(wanted, return_counts=True)
    lost = tuple(map(str, np.setdiff1d(given[counts >= _MIN_CLASS_ROWS], got)))
    comparison = Comparison(len(got), int((wanted == got).sum()), float_right, integer_right, lost)
    read = outputs(network.layers, rows.features).argmax(axis=1)
    reading = Comparison(len(got), int((read == winners).sum()))
    notes = _notes(network, rows, estimator, named=labels is not None) + label_notes
    return Conversion(network, classes, estimator, comparison, reading, notes)


def _closest(
    network: DenseNetwork,
    rows: Rows,
    classes: Classes,
    wanted: NDArray[Any],
    widths: Sequence[tuple[int, int]],
) -> MLPClassifier:
    """Quantise for the features' whole range, or without its outliers if more rows then agree."""
    candidates = [quantise(network.layers, rows.features, classes.labels, widths)]
    fenced = without_tails(rows.features)
    if (fenced != rows.features).any():
        candidates.append(quantise(network.layers, fenced, classes.labels, widths))
    return max(candidates, key=lambda each: int((each.predict(rows.features) == wanted).sum()))


def _outputs_of(truth: NDArray[Any], classes: Classes, table: Path) -> Ints:
    place = {label: at for at, label in enumerate(classes.labels)}
    if unknown := sorted(map(str, set(truth) - set(place))):
        raise InputError(
            f"{table} has labels that the network lacks, {listed(unknown)}; its classes are "
            f"{listed(classes.labels.astype(str).tolist())}, unless --labels renames them"
        )
    return np.array([place[label] for label in truth], np.int64)


def _read_rows(
    table: Path, target: str | None, inputs: int, header: bool | None, decimal: str | None
) -> Rows:
    """Read the table. By default, a last column that has no network input holds the labels."""
    read = partial(
        training_rows, table, as_is=True, task="classify", header=header, decimal=decimal
    )
    try:
        rows = read(target or "none")
    except InputError:
        if target:
            raise
        rows = read(None)  # the labels may be text
        if rows.features.shape[1] == inputs - 1:  # no: the fault is in the last feature
            raise
    if not target and rows.target is None and rows.features.shape[1] == inputs + 1:
        rows = read(None)
    if rows.features.shape[1] != inputs:
        besides = "" if rows.target is None else " beside its labels"
        raise InputError(
            f"{table} has {counted(rows.features.shape[1], 'column')}{besides}, "
            f"but the network takes {counted(inputs, 'feature')}"
        )
    beyond = (abs(rows.features) > _LARGEST).any(axis=1)
    if beyond.any():
        raise InputError(
            f"{table}: line {rows.lines[beyond][0]} has a value beyond ±{_LARGEST:.2g}"
        )
    if len(rows.features) < _MIN_ROWS or not np.ptp(rows.features, axis=0).any():
        raise InputError(
            f"{table} does not show the features' ranges; "
            f"give at least {_MIN_ROWS} rows that are not all alike, and better {_FEW_ROWS}"
        )
    return rows


def _notes(
    network: DenseNetwork, rows: Rows, estimator: MLPClassifier, *, named: bool
) -> tuple[str, ...]:
    notes = list(rows.notes)
    answer, scaling = network.answer, estimator.scaling_
    if answer.kind == "values" and answer.width > 1 and rows.target is None and not named:
        notes.append(
            "the graph has no Softmax and the table no labels, so the outputs are taken as a "
            "classifier's: the largest wins"
        )
    constant = np.flatnonzero(np.ptp(rows.features, axis=0) == 0)
    if constant.size:
        names = [rows.feature_name(at) for at in constant]
        notes.append(f"a range is estimated for what never varies in the table: {listed(names)}")
    far = np.argwhere((rows.features < scaling.low) | (rows.features > scaling.high))
    for row, at in far[:1]:
        more = f" ({len(far):,} values do)" if len(far) > 1 else ""
        notes.append(
            f"line {rows.lines[row]}, {rows.feature_name(at)!r}: {rows.features[row, at]:g} is far "
            f"from the other rows, and saturates{more}"
        )
    if len(rows.features) < _FEW_ROWS:
        notes.append(f"calibrate on {_FEW_ROWS} rows or more; fewer can hide a loss")
    return tuple(notes)
