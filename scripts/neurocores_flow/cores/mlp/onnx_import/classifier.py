# SPDX-License-Identifier: Apache-2.0
"""Converts a network that picks a class, and compares its answers with onnxruntime's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.mlp.dense import outputs
from neurocores.mlp.estimator import MLPClassifier
from neurocores.mlp.quantise import quantise
from neurocores.tails import without_tails
from neurocores_flow.cores.mlp.onnx_import.evidence import check_labels, find_doubt
from neurocores_flow.cores.mlp.onnx_import.graph import DenseNetwork
from neurocores_flow.cores.mlp.onnx_import.runtime import Reference
from neurocores_flow.data import Rows
from neurocores_flow.importing.classes import Classes, name_outputs
from neurocores_flow.importing.comparison import Comparison, compare
from neurocores_flow.importing.table import Table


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
    classes = name_outputs(
        len(network.class_layers[-1].bias), network.labels, labels, rows.target, winners
    )
    wanted = classes.labels[winners]
    estimator = _closest(network, rows, classes, wanted, widths)
    comparison, expected = compare(estimator, table, rows, classes, winners)
    label_notes = () if expected is None else check_labels(network, rows, winners, expected, doubt)
    read = outputs(network.class_layers, rows.features.clip(*network.features.limits)).argmax(
        axis=1
    )
    reading = Comparison(len(read), int((read == winners).sum()))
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
