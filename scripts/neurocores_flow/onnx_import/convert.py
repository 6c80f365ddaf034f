"""From an ONNX file and a table to an estimator, and what that cost on the table's rows."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from neurocores.errors import InputError
from neurocores.mlp.dense import outputs, sizes
from neurocores.mlp.estimator import MLPClassifier
from neurocores.mlp.quantise import quantise
from neurocores_flow.data import Rows, rows_for, training_rows
from neurocores_flow.data.cells import counted, listed
from neurocores_flow.onnx_import.classes import Classes, name_outputs
from neurocores_flow.onnx_import.graph import Network, read_network

_FEW_ROWS = 100  # below this, one row is more than a point
_CHANGES_A_POINT = 5  # equal scores can hide different answers, if the network is often wrong
_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Comparison:
    """Counts of rows. Those that are right are None if the rows have no labels."""

    rows: int
    agreed: int
    float_right: int | None = None
    integer_right: int | None = None

    def fault(self, max_loss: float) -> str | None:
        """Why the integer model will not do, if it may lose so many points."""
        changed = 100 * (self.rows - self.agreed) / self.rows
        most_changed = max_loss
        if self.float_right is not None and self.integer_right is not None:
            lost = 100 * (self.float_right - self.integer_right) / self.rows
            if lost > max_loss:
                return f"loses {lost:.2f} points of accuracy, more than {max_loss:g}"
            most_changed *= _CHANGES_A_POINT
        if changed > most_changed:
            return f"changes the answer on {changed:.2f}% of the rows, more than {most_changed:g}%"
        return None


@dataclass(frozen=True, eq=False)
class Conversion:
    network: Network
    classes: Classes
    estimator: MLPClassifier
    comparison: Comparison
    notes: tuple[str, ...]


def convert(
    model: Path,
    table: Path,
    *,
    target: str | None = None,
    labels: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Conversion:
    network = read_network(model)
    rows = _read_rows(table, target, sizes(network.layers)[0], header, decimal)
    winners = outputs(network.layers, rows.features).argmax(axis=1)
    classes = name_outputs(network, labels, rows.target, winners)
    estimator = quantise(network.layers, rows.features, classes.labels)
    wanted, got = classes.labels[winners], estimator.predict(rows.features)

    rows.name_columns(estimator)
    right = []
    if rows.target_at is not None:
        # Read again, so that the labels are spelt as the model's classes are.
        truth = rows_for(estimator, table, header=header, decimal=decimal).target
        assert truth is not None
        if unknown := sorted(map(str, set(truth) - set(classes.labels))):
            raise InputError(
                f"{table} has labels that the network lacks, {listed(unknown)}; its classes are "
                f"{listed(classes.labels.astype(str).tolist())}, unless --labels renames them"
            )
        right = [int((each == truth).sum()) for each in (wanted, got)]
    comparison = Comparison(len(got), int((wanted == got).sum()), *right)
    return Conversion(network, classes, estimator, comparison, _notes(rows))


def _read_rows(
    table: Path, target: str | None, inputs: int, header: bool | None, decimal: str | None
) -> Rows:
    """With no target named, the last column holds labels if the network has no input for it."""
    read = partial(training_rows, table, task="classify", header=header, decimal=decimal)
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
    return rows


def _notes(rows: Rows) -> tuple[str, ...]:
    notes = list(rows.notes)
    constant = np.flatnonzero(np.ptp(rows.features, axis=0) == 0)
    if constant.size:
        names = [rows.feature_name(at) for at in constant]
        notes.append(f"the model ignores what never varies in the table: {listed(names)}")
    if len(rows.features) < _FEW_ROWS:
        notes.append(f"calibrate on {_FEW_ROWS} rows or more; fewer can hide a loss")
    return tuple(notes)
