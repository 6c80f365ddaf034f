# SPDX-License-Identifier: Apache-2.0
"""A table's rows, for training or for a fitted estimator."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_classifier, is_clusterer, is_regressor

from neurocores.estimator import CoreEstimator
from neurocores.fixed import Ints, Reals
from neurocores_flow.data import columns as matching
from neurocores_flow.data.cells import TARGET_NAMES, is_number, name_key, quoted
from neurocores_flow.data.grid import Grid, read_grid
from neurocores_flow.data.header import split_header
from neurocores_flow.data.labels import (
    holds_classes,
    holds_quantities,
    known_labels,
    label_notes,
    new_labels,
)
from neurocores_flow.data.numbers import read_numbers


@dataclass(frozen=True, eq=False)
class Rows:
    features: Reals  # [row, feature], in the model's order
    target: NDArray[Any] | None  # quantities as floats, or labels
    lines: Ints  # [row], in the file, from 1
    names: tuple[str, ...] | None  # of the features; None with no header
    target_name: str | None
    target_at: int | None = None  # how many features stand before the target in the file
    notes: tuple[str, ...] = ()  # what the reader skipped or assumed, for the user

    def feature_name(self, at: int | np.intp) -> str:
        return self.names[at] if self.names else f"feature {at + 1}"

    def name_columns(self, estimator: CoreEstimator[Any]) -> None:
        """Leave in an estimator what `rows_for` needs to match another table's columns."""
        if self.names:
            estimator.feature_names_in_ = np.array(self.names, dtype=object)
        if self.target_name:
            estimator.target_name_ = self.target_name
        if self.target_at is not None:
            estimator.target_at_ = self.target_at


def training_rows(
    path: str | os.PathLike[str],
    target: str | None,
    *,
    task: Literal["classify", "regress"] | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Rows:
    """Read a training table. `target` is a name, a number, "none", or None for the last column.

    With no task, the target is floats if it is numbers and not plainly classes.
    """
    grid = read_grid(Path(path))
    is_name = target and not is_number(target) and target.lower() != matching.NO_TARGET
    grid = split_header(grid, header, [target] if target and is_name else [])
    columns = matching.for_training(grid, target)
    at = columns.target
    if at is None:
        return _rows(grid, columns, read_numbers(grid, columns.features, decimal), None)
    if task == "regress" or (task is None and holds_quantities(grid, at)):
        return _with_quantities(grid, columns, at, decimal)
    features, labels = read_numbers(grid, columns.features, decimal), new_labels(grid, at)
    return _rows(grid.noting(*label_notes(labels)), columns, features, labels)


def rows_for(
    estimator: CoreEstimator[Any],
    path: str | os.PathLike[str],
    *,
    with_target: bool = True,
    header: bool | None = None,
    decimal: str | None = None,
) -> Rows:
    """Read a table for a fitted model, matching columns by name if possible, else by position."""
    names = list(getattr(estimator, "feature_names_in_", ()))
    target_name = getattr(estimator, "target_name_", None)
    if target_name in names:  # a target computed from a feature has that feature's name
        target_name = None
    grid = split_header(read_grid(Path(path)), header, names)
    if with_target and np.size(getattr(estimator, "output_scale_", 0)) > 1:
        with_target, grid = False, grid.noting("a model with several outputs is not scored")
    if names and grid.names:
        if with_target and not target_name and (target_name := _likely_target(estimator, grid)):
            grid = grid.noting(f"the model names no target; {quoted(target_name)} is taken for it")
        columns = matching.by_name(grid, names, target_name)
    else:
        count: int = estimator.n_features_in_
        target_at: int = getattr(estimator, "target_at_", count)
        columns = matching.by_position(grid, count, target_at, target_name)
        if names or grid.names:
            lacking = "the file" if names else "the model"
            grid = grid.noting(f"{lacking} names no columns, so they are matched by position")
    at, labels = columns.target, None
    if at is not None and with_target and any(map(str.strip, grid.text(at))):
        if is_regressor(estimator):
            return _with_quantities(grid, columns, at, decimal)
        if is_classifier(estimator):
            labels = known_labels(grid, at, estimator.classes_)
    return _rows(grid, columns, read_numbers(grid, columns.features, decimal), labels)


def _likely_target(estimator: CoreEstimator[Any], grid: Grid) -> str | None:
    """Return the name of the one unused column that can be the target, if there is just one."""
    assert grid.names
    used = set(map(name_key, estimator.feature_names_in_))
    spare = {at: name for at, name in enumerate(grid.names) if name and name_key(name) not in used}
    if is_classifier(estimator):
        fitting = [at for at in spare if holds_classes(grid, at, estimator.classes_)]
    else:
        fitting = [at for at in spare if at == grid.width - 1 and is_number(grid.cell(0, at))]
    likely = [at for at, name in spare.items() if name_key(name) in TARGET_NAMES] or fitting
    return spare[likely[0]] if len(likely) == 1 and not is_clusterer(estimator) else None


def _with_quantities(grid: Grid, columns: matching.Columns, at: int, decimal: str | None) -> Rows:
    numbers = read_numbers(grid, [*columns.features, at], decimal)
    return _rows(grid, columns, numbers[:, :-1].copy(), numbers[:, -1].copy())


def _rows(
    grid: Grid, columns: matching.Columns, features: Reals, target: NDArray[Any] | None
) -> Rows:
    at = None if target is None else columns.target
    return Rows(
        features,
        target,
        grid.lines,
        names=tuple(grid.names[each] for each in columns.features) if grid.names else None,
        target_name=grid.names[at] if grid.names and at is not None else None,
        target_at=None if at is None else sum(each < at for each in columns.features),
        notes=grid.notes + columns.notes,
    )
