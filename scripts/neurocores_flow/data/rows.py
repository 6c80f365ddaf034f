# SPDX-License-Identifier: Apache-2.0
"""A table's rows, for training or for a fitted estimator."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import is_classifier, is_clusterer, is_regressor

from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Ints, Reals
from neurocores.table.choice import Choice, choose
from neurocores.table.encoding import NUMBER, UNUSED, Encoding
from neurocores.table.values import Values
from neurocores_flow.data import columns as matching
from neurocores_flow.data.amounts import find_units, unit_notes
from neurocores_flow.data.cells import TARGET_NAMES, counted, is_number, name_key, quoted
from neurocores_flow.data.features import (
    ColumnValues,
    choice_notes,
    encoded,
    gap_notes,
    read_values,
    text_columns,
)
from neurocores_flow.data.grid import Grid, read_grid, skip_notes
from neurocores_flow.data.header import split_header
from neurocores_flow.data.labels import (
    holds_classes,
    holds_quantities,
    known_labels,
    label_notes,
    new_labels,
    unlabelled,
)
from neurocores_flow.data.leaks import leak_notes
from neurocores_flow.data.sparse_rows import empty_rows, is_row_for

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Rows:
    features: Reals  # [row, feature], in the model's order, with missing numbers filled in
    target: NDArray[Any] | None  # quantities as floats, or labels
    lines: Ints  # [row], in the file, from 1
    names: tuple[str, ...] | None  # of the features; None with no header
    target_name: str | None
    target_at: int | None = None  # how many of the other columns stand before the target
    notes: tuple[str, ...] = ()  # what the reader skipped or assumed, for the user
    encoding: Encoding | None = None  # that made the features; None if they are the columns
    missing: NDArray[np.bool_] | None = None  # which features were filled in, if any
    clock: Reals | None = None  # [row], if the table has one

    def feature_name(self, at: int | np.intp) -> str:
        return self.names[at] if self.names else f"feature {at + 1}"

    def name_columns(self, estimator: CoreEstimator[Any]) -> None:
        """Leave in an estimator what `rows_for` needs to read another table's columns."""
        if self.encoding:
            estimator.use_encoding(self.encoding)
        elif self.names:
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
    drop: Sequence[str] = (),
    keep: Sequence[str] = (),
    like: CoreEstimator[Any] | None = None,
    as_is: bool = False,
    gaps: bool = False,
) -> Rows:
    """Read a training table. `target` is a name, a number, "none", or None for the last column.

    With no task, the target is floats if it is numbers and not plainly classes. `drop` and `keep`
    override the choice of columns, and the model `like` lends its own, and by default its target
    and task. With `as_is` there is no choice: each column is one feature, and must be numbers, as
    for a network that is already trained; with `gaps` too, a missing one is NaN.
    """
    grid = read_grid(Path(path))
    is_name = target and not is_number(target) and target.lower() != matching.NO_TARGET
    grid = split_header(grid, header, [target] if target and is_name else [])
    if like is not None and target is None and (target := _same_target(grid, like)):
        task = task or ("regress" if is_regressor(like) else "classify")
    columns = matching.for_training(grid, target)
    at, others = columns.target, columns.features
    dropped, kept = matching.overrides(grid, columns, drop, keep)
    labelled, labels, quantity = np.ones(grid.rows, dtype=bool), None, None
    if at is not None and (task == "regress" or (task is None and holds_quantities(grid, at))):
        quantity = at
    elif at is not None:
        as_written = set(map(str.strip, grid.text(at))) - {""} if at in kept else ()
        labelled = ~unlabelled(grid, at, as_written)
        labels = new_labels(grid, at, labelled)
        grid = grid.noting(*label_notes(labels))
    amounts = [] if as_is else [each for each in others if each not in dropped]
    units = find_units(grid, amounts if quantity is None else [*amounts, quantity])
    texts = () if as_is else text_columns(grid, [e for e in others if e not in units], dropped)
    read = read_values(
        grid, others, texts, labelled, quantity, decimal, missing=gaps or not as_is, units=units
    )
    rows = _rows(grid.noting(*unit_notes(grid, units)), columns, read, labels)
    if as_is:
        return rows

    choice = choose(
        [grid.names[each] if grid.names else grid.column(each) for each in others],
        read.values,
        rows.target,
        named=bool(grid.names),
        drop={place for place, each in enumerate(others) if each in dropped},
        keep={place for place, each in enumerate(others) if each in kept},
        like=getattr(like, "encoding_", None),
        units=[units.get(each, "") for each in others],
    )
    return _as_chosen(grid, rows, read, choice)


def rows_for(
    estimator: CoreEstimator[Any],
    path: str | os.PathLike[str],
    *,
    with_target: bool = True,
    header: bool | None = None,
    decimal: str | None = None,
) -> Rows:
    """Read a table for a fitted model, matching columns by name if possible, else by position.

    If the table has a target and it is asked for, the rows that lack one are left out.
    """
    names = list(getattr(estimator, "feature_names_in_", ()))
    encoding: Encoding | None = getattr(estimator, "encoding_", None)
    target_name = getattr(estimator, "target_name_", None)
    if target_name in names:  # a target computed from a feature has that feature's name
        target_name = None
    grid = split_header(read_grid(Path(path), partial(is_row_for, estimator)), header, names)
    if with_target and np.size(getattr(estimator, "output_scale_", 0)) > 1:
        with_target, grid = False, grid.noting("a model with several outputs is not scored")
    if names and grid.names:
        if with_target and not target_name and (target_name := _likely_target(estimator, grid)):
            grid = grid.noting(f"the model names no target; {quoted(target_name)} is taken for it")
        columns = matching.by_name(grid, names, target_name)
    else:
        count: int = len(encoding.columns) if encoding else estimator.n_features_in_
        target_at: int = getattr(estimator, "target_at_", count)
        columns = matching.by_position(grid, count, target_at, target_name)
        if encoding:
            columns = replace(columns, features=_used(encoding, columns.features))
        if names or grid.names:
            lacking = "the file" if names else "the model"
            grid = grid.noting(f"{lacking} names no columns, so they are matched by position")

    at, labelled, labels, quantity = columns.target, np.ones(grid.rows, dtype=bool), None, None
    if at is not None and with_target:
        gaps = unlabelled(grid, at, np.asarray(getattr(estimator, "classes_", ())).tolist())
        if is_regressor(estimator) and not gaps.all():
            quantity = at
        elif is_classifier(estimator) and not gaps.all():
            labelled, labels = ~gaps, known_labels(grid, at, ~gaps, estimator.classes_)
    pairs = list(zip(columns.features, encoding.used if encoding else (), strict=False))
    units = {each: column.unit for each, column in pairs if column.unit}
    units |= find_units(grid, [] if quantity is None else [quantity])
    texts = {each for each, column in pairs if column.kind != NUMBER}
    read = read_values(
        grid,
        columns.features,
        texts,
        labelled,
        quantity,
        decimal,
        missing=bool(encoding),
        units=units,
    )
    rows = _rows(grid, columns, read, labels)
    if not encoding:
        return rows
    has_gaps = bool(grid.empty_lines) and any(pd.isna(each).any() for each in read.values)
    values = [column.respelt(each) for column, each in zip(encoding.used, read.values, strict=True)]
    rows = _encoded(grid, rows, encoding, values, read.numbers)
    if rows.target is None and (lines := empty_rows(grid, has_gaps=has_gaps)):
        return _with_empty_rows(grid, rows, encoding, lines)
    return rows


def _with_empty_rows(grid: Grid, rows: Rows, encoding: Encoding, lines: list[int]) -> Rows:
    """Put back these lines, which the grid skipped, as rows in which every cell is missing."""
    places, stale = np.searchsorted(rows.lines, lines), skip_notes(grid.skipped_lines)
    notes = (
        *skip_notes(sorted({*grid.skipped_lines} - {*lines})),
        *(note for note in rows.notes if note not in stale),
        f"every cell is missing in {counted(len(lines), 'row')}, from line {lines[0]}",
    )
    return replace(
        rows,
        features=np.insert(rows.features, places, encoding.fills, axis=0),
        lines=np.insert(rows.lines, places, lines),
        missing=None if rows.missing is None else np.insert(rows.missing, places, True, axis=0),
        notes=notes,
    )


def _same_target(grid: Grid, model: CoreEstimator[Any]) -> str | None:
    """Return, as `--target` would give it, a model's own target if the table has it."""
    if is_clusterer(model):
        return matching.NO_TARGET
    if grid.names and (name := getattr(model, "target_name_", None)):
        return name if name_key(name) in map(name_key, grid.names) else None
    encoding: Encoding | None = getattr(model, "encoding_", None)
    count = len(encoding.columns) if encoding else model.n_features_in_
    if grid.names or grid.width != count + 1:
        return None
    return str(getattr(model, "target_at_", count) + 1)


def _likely_target(estimator: CoreEstimator[Any], grid: Grid) -> str | None:
    """Return the name of the one unused column that can be the target, if there is just one."""
    assert grid.names
    used = set(map(name_key, estimator.feature_names_in_))
    if encoding := getattr(estimator, "encoding_", None):
        used |= {name_key(column.name) for column in encoding.columns}
    spare = {at: name for at, name in enumerate(grid.names) if name and name_key(name) not in used}
    if is_classifier(estimator):
        fitting = [at for at in spare if holds_classes(grid, at, estimator.classes_)]
    else:
        fitting = [at for at in spare if at == grid.width - 1 and is_number(grid.cell(0, at))]
    likely = [at for at, name in spare.items() if name_key(name) in TARGET_NAMES] or fitting
    return spare[likely[0]] if len(likely) == 1 and not is_clusterer(estimator) else None


def _rows(
    grid: Grid, columns: matching.Columns, read: ColumnValues, labels: NDArray[Any] | None
) -> Rows:
    """Return the rows with the columns of numbers, as they stand, for features."""
    target = read.quantities if labels is None else labels
    at, notes = None if target is None else columns.target, grid.notes + columns.notes
    if at is not None and not read.rows.any():
        raise InputError(f"{grid.path}: the target, {grid.column(at)}, is missing in every row")
    if len(lines := grid.lines[~read.rows]):
        notes += (f"left out {counted(len(lines), 'row')} with no target, from line {lines[0]}",)
    return Rows(
        read.numbers,
        target,
        grid.lines[read.rows],
        names=tuple(grid.names[each] for each in columns.features) if grid.names else None,
        target_name=grid.names[at] if grid.names and at is not None else None,
        target_at=None if at is None else sum(each < at for each in columns.features),
        notes=notes,
    )


def _as_chosen(grid: Grid, rows: Rows, read: ColumnValues, choice: Choice) -> Rows:
    encoding, notes = choice.encoding, tuple(choice_notes(choice))
    if not encoding.used:
        raise InputError("; ".join([f"{grid.path} has no column left to learn from", *notes]))
    if choice.clock_name and rows.target is not None:
        notes += (f"rows are held out in blocks of time, by {quoted(choice.clock_name)}",)
    rows = replace(rows, notes=rows.notes + notes, clock=choice.clock)
    rows = _encoded(grid, rows, encoding, _used(encoding, read.values), read.numbers)
    if rows.target is None:
        return rows
    return replace(rows, notes=(*rows.notes, *leak_notes(encoding, rows.features, rows.target)))


def _encoded(
    grid: Grid, rows: Rows, encoding: Encoding, values: list[Values], numbers: Reals
) -> Rows:
    try:
        features, missing = encoded(encoding, values, numbers)
    except InputError as error:
        raise InputError(f"{grid.path}, {error}") from None
    return replace(
        rows,
        features=features,
        names=tuple(encoding.feature_names) if encoding.named else None,
        notes=(*rows.notes, *gap_notes(encoding, values, missing)),
        encoding=encoding,
        missing=missing,
    )


def _used(encoding: Encoding, items: list[T]) -> list[T]:
    """Return the items, one for each column of the training table, of the columns that are used."""
    pairs = zip(encoding.columns, items, strict=True)
    return [item for column, item in pairs if column.kind != UNUSED]
