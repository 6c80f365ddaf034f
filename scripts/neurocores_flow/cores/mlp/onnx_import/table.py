# SPDX-License-Identifier: Apache-2.0
"""Reads the calibration table for a network."""

from dataclasses import replace

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.table.encoding import NUMBER, Column, Encoding
from neurocores_flow.cores.mlp.onnx_import.graph import DenseNetwork
from neurocores_flow.data import Rows
from neurocores_flow.data.cells import listed
from neurocores_flow.importing.table import Table, Task

_MIN_ROWS = 3
_FEW_ROWS = 100  # below this, one row is more than a point


def calibration_rows(table: Table, network: DenseNetwork, task: Task) -> Rows:
    """Read rows that show the features' ranges, with gaps filled as the graph fills them."""
    inputs, fills = network.features.inputs, network.features.fills
    imputes, targets = not np.isnan(fills).any(), 1 if network.picks_class else network.answer.width
    rows = table.rows(inputs, task, targets=targets, gaps=imputes)
    rows = _filled(rows, fills) if imputes else rows
    if len(rows.features) < _MIN_ROWS or not np.ptp(rows.features, axis=0).any():
        raise InputError(
            f"{table.path} does not show the features' ranges; "
            f"give at least {_MIN_ROWS} rows that are not all alike, and better {_FEW_ROWS}"
        )
    return replace(rows, notes=rows.notes + _notes(rows, fills))


def _filled(rows: Rows, fills: Reals) -> Rows:
    """Return the rows with an encoding that fills their gaps as the graph's imputer does."""
    columns = (Column(rows.feature_name(at), NUMBER, float(each)) for at, each in enumerate(fills))
    encoding = Encoding(tuple(columns), named=bool(rows.names))
    features, missing = encoding.filled(rows.features), np.isnan(rows.features)
    return replace(rows, features=features, encoding=encoding, missing=missing)


def _notes(rows: Rows, fills: Reals) -> tuple[str, ...]:
    notes = []
    if np.isnan(fills).any() and not np.isnan(fills).all():
        notes.append("the graph imputes only some columns, so the model refuses any missing cell")
    constant = np.flatnonzero(np.ptp(rows.features, axis=0) == 0)
    if constant.size:
        names = [rows.feature_name(at) for at in constant]
        notes.append(f"a range is estimated for what never varies in the table: {listed(names)}")
    if len(rows.features) < _FEW_ROWS:
        notes.append(f"calibrate on {_FEW_ROWS} rows or more; fewer can hide a loss")
    return tuple(notes)
