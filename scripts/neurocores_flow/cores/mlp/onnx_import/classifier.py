# SPDX-License-Identifier: Apache-2.0
"""Converts a network that picks a class, and compares its answers with onnxruntime's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores.mlp.dense import outputs
from neurocores.mlp.estimator import MLPClassifier
from neurocores.mlp.quantise import quantise
from neurocores.tails import without_tails
from neurocores_flow.cores.mlp.onnx_import.classes import Classes, name_outputs
from neurocores_flow.cores.mlp.onnx_import.evidence import check_labels, find_doubt
from neurocores_flow.cores.mlp.onnx_import.graph import DenseNetwork
from neurocores_flow.cores.mlp.onnx_import.runtime import Reference
from neurocores_flow.cores.mlp.onnx_import.table import Table
from neurocores_flow.data import Rows, rows_for
from neurocores_flow.data.cells import listed

_CHANGES_PER_POINT = 5  # equal scores can hide different answers, if the network is often wrong
_MIN_CLASS_ROWS = 3  # fewer may all lie on the edge of their class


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
class Classification:
    network: DenseNetwork
    classes: Classes
    estimator: MLPClassifier
    comparison: Comparison  # of the integer model with onnxruntime
    reading: Comparison  # of the dense layers, in floating point, with onnxruntime
    notes: tuple[str, ...]


def convert_classifier(
    network: DenseNetwork,
    table: Table,
    rows: Rows,
    reference: Reference,
    labels: str | None,
    widths: Sequence[tuple[int, int]],
    *,
    asked: bool,
) -> Classification:
    """Quantise the network for the table's rows. With `asked`, the user says it classifies."""
    if rows.target is not None and rows.target.ndim > 1:
        raise InputError(f"{table.path} has a target for each output; give one column of labels")
    winners = reference.winners
    doubt = None if asked or network.picks_class else find_doubt(network, reference, rows.lines)
    if doubt and labels is not None and doubt.settled_by_names:
        doubt = None
    if doubt and rows.target is None:
        raise doubt.error()
    classes = name_outputs(network, labels, rows.target, winners)
    wanted = classes.labels[winners]
    estimator = _closest(network, rows, classes, wanted, widths)
    got = estimator.predict(rows.features)

    rows.name_columns(estimator)
    float_right = integer_right = None
    label_notes: tuple[str, ...] = ()
    if rows.target_at is not None:
        # Read again, so that the labels are spelt as the model's classes are.
        truth = rows_for(estimator, table.path, header=table.header, decimal=table.decimal).target
        assert truth is not None
        expected = _outputs_of(truth, classes, table.path)
        label_notes = check_labels(network, rows, winners, expected, doubt)
        float_right, integer_right = (int((each == truth).sum()) for each in (wanted, got))
    given, counts = np.unique(wanted, return_counts=True)
    lost = tuple(map(str, np.setdiff1d(given[counts >= _MIN_CLASS_ROWS], got)))
    comparison = Comparison(len(got), int((wanted == got).sum()), float_right, integer_right, lost)
    read = outputs(network.class_layers, rows.features.clip(*network.features.limits)).argmax(
        axis=1
    )
    reading = Comparison(len(got), int((read == winners).sum()))
    notes = _notes(network, rows, estimator, settled=asked or labels is not None) + label_notes
    return Classification(network, classes, estimator, comparison, reading, notes)


def _closest(
    network: DenseNetwork,
    rows: Rows,
    classes: Classes,
    wanted: NDArray[Any],
    widths: Sequence[tuple[int, int]],
) -> MLPClassifier:
    """Quantise for the features' whole range, or without its outliers if more rows then agree."""
    layers, limits = network.class_layers, network.features.limits
    candidates = [quantise(layers, rows.features, classes.labels, widths, limits)]
    fenced = without_tails(rows.features)
    if (fenced != rows.features).any():
        candidates.append(quantise(layers, fenced, classes.labels, widths, limits))
    return max(candidates, key=lambda each: int((each.predict(rows.features) == wanted).sum()))


def _outputs_of(truth: NDArray[Any], classes: Classes, table: Path) -> Ints:
    place = {label: at for at, label in enumerate(classes.labels)}
    if unknown := sorted(map(str, set(truth) - set(place))):
        raise InputError(
            f"{table} has labels that the network lacks, {listed(unknown)}; its classes are "
            f"{listed(classes.labels.astype(str).tolist())}, unless --labels renames them"
        )
    return np.array([place[label] for label in truth], np.int64)


def _notes(
    network: DenseNetwork, rows: Rows, estimator: MLPClassifier, *, settled: bool
) -> tuple[str, ...]:
    notes = list(rows.notes)
    scaling, features = estimator.scaling_, rows.features
    if not (settled or network.picks_class) and rows.target is None:
        notes.append(
            "the graph has no Softmax and the table no labels, so the outputs are taken as a "
            "classifier's; --task regress keeps them as real values"
        )
    low, high = network.features.limits  # at which the graph itself saturates
    beyond = (features < scaling.low) | (features > scaling.high)
    far = np.argwhere(beyond & np.isinf(low) & np.isinf(high))
    for row, at in far[:1]:
        more = f" ({len(far):,} values do)" if len(far) > 1 else ""
        notes.append(
            f"line {rows.lines[row]}, {rows.feature_name(at)!r}: {rows.features[row, at]:g} is far "
            f"from the other rows, and saturates{more}"
        )
    return tuple(notes)
