# SPDX-License-Identifier: Apache-2.0
"""Reads the table on which an imported network is checked."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from neurocores.errors import InputError
from neurocores_flow.data import Rows, training_rows
from neurocores_flow.data.cells import counted

Task = Literal["classify", "regress"]

_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Table:
    """A calibration file, and the options for reading it."""

    path: Path
    target: str | None
    header: bool | None
    decimal: str | None

    def rows(self, inputs: int, task: Task, *, targets: int = 1, gaps: bool = False) -> Rows:
        """Read the rows. By default, last columns that have no network input hold the targets.

        That is one column, or as many as `targets`; then `target` is [row, output].
        """
        read = partial(
            training_rows,
            self.path,
            as_is=True,
            gaps=gaps,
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
        elif not self.target and spare == targets:
            features, values = np.hsplit(rows.features, [inputs])
            names = rows.names and rows.names[:inputs]
            rows = replace(rows, features=features, target=values, names=names)
        self._check(rows, inputs)
        return rows

    def _check(self, rows: Rows, inputs: int) -> None:
        if rows.features.shape[1] != inputs:
            besides = "" if rows.target is None else " beside its labels"
            raise InputError(
                f"{self.path} has {counted(rows.features.shape[1], 'column')}{besides}, "
                f"but the network takes {counted(inputs, 'feature')}"
            )
        for line in rows.lines[(abs(rows.features) > _LARGEST).any(axis=1)][:1]:
            raise InputError(f"{self.path}: line {line} has a value beyond ±{_LARGEST:.2g}")
