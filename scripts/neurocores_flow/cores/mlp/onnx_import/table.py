# SPDX-License-Identifier: Apache-2.0
"""Reads the calibration table for a network."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.table.encoding import NUMBER, Column, Encoding
from neurocores_flow.cores.mlp.onnx_import.graph import DenseNetwork
from neurocores_flow.data import Rows, training_rows
from neurocores_flow.data.cells import counted, listed

Task = Literal["classify", "regress"]

_MIN_ROWS = 3
_FEW_ROWS = 100  # below this, one row is more than a point
_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Table:
    """A calibration file, and the options for reading it."""

    path: Path
    target: str | None
    header: bool | None
    decimal: str | None

    def rows(self, network: DenseNetwork, task: Task) -> Rows:
        """Read the rows. By default, last columns that have no network input hold the targets.

        That is one column, or one for each output; then `target` is [row, output].
        """
        inputs, fills = network.features.inputs, network.features.fills
        imputes = not np.isnan(fills).any()
        read = partial(
            training_rows,
            self.path,
            as_is=True,
            gaps=imputes,
            task=task,
            header=self.header,
            decimal=self.decimal,
        )
        try:
            rows = read(self.target or "none")
        except InputError:
            if self.target:
                raise
            rows = read(None)  # the labels may be text
            if rows.features.shape[1] == inputs - 1:  # no: the fault is in the last feature
                raise
        spare = rows.features.shape[1] - inputs if rows.target is None else 0
        if not self.target and spare == 1:
            rows = read(None)
        elif not self.target and spare == network.answer.width and not network.picks_class:
            features, targets = np.hsplit(rows.features, [inputs])
            names = rows.names and rows.names[:inputs]
            rows = replace(rows, features=features, target=targets, names=names)
        self._check(rows, inputs)
        rows = _filled(rows, fills) if imputes else rows
        if len(rows.features) < _MIN_ROWS or not np.ptp(rows.features, axis=0).any():
            raise InputError(
                f"{self.path} does not show the features' ranges; "
                f"give at least {_MIN_ROWS} rows that are not all alike, and better {_FEW_ROWS}"
            )
        return replace(rows, notes=rows.notes + _notes(rows, fills))

    def _check(self, rows: Rows, inputs: int) -> None:
        if rows.features.shape[1] != inputs:
            besides = "" if rows.target is None else " beside its labels"
            raise InputError(
                f"{self.path} has {counted(rows.features.shape[1], 'column')}{besides}, "
                f"but the network takes {counted(inputs, 'feature')}"
            )
        for line in rows.lines[(abs(rows.features) > _LARGEST).any(axis=1)][:1]:
            raise InputError(f"{self.path}: line {line} has a value beyond ±{_LARGEST:.2g}")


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
