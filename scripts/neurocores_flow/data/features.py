# SPDX-License-Identifier: Apache-2.0
"""Makes a grid's columns into features, and says what was done to them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.table.choice import EMPTY, Choice
from neurocores.table.encoding import CATEGORY, NUMBER, TIME, YEAR, Encoding
from neurocores.table.values import Values, as_text, counts_of, meant_as_numbers
from neurocores_flow.data.amounts import remove_units
from neurocores_flow.data.cells import counted, is_number, listed, quoted
from neurocores_flow.data.grid import Grid
from neurocores_flow.data.numbers import is_numeric, read_numbers

_NOTED = 8  # columns that get a note each, for one kind of treatment


@dataclass(frozen=True, eq=False)
class ColumnValues:
    """Some columns and rows of a grid, as numbers or as text."""

    values: list[Values]
    numbers: Reals  # [row, column]: those that are numbers, of which `values` has views
    quantities: Reals | None  # the target, if it is numbers
    rows: NDArray[np.bool_]  # which of the grid's


def text_columns(grid: Grid, columns: Sequence[int], dropped: set[int]) -> set[int]:
    """Return the columns that are not meant as numbers. Mistakes in a dropped one do not matter."""
    texts = {at for at in columns if not is_numeric(grid, at)}
    texts -= {at for at in texts - dropped if meant_as_numbers(as_text(grid.text(at)), _is_amount)}
    for at in dropped - texts:
        texts.add(at)
        with suppress(InputError):
            read_numbers(grid, [at], ".", missing=True)
            texts.remove(at)
    return texts


def _is_amount(cell: str) -> bool:
    """Return whether a cell is a number, or an accountant's negative one: `(3.5)` or `3.5-`."""
    return is_number(cell.strip().removeprefix("(").removesuffix(")").removesuffix("-"))


def read_values(
    grid: Grid,
    columns: Sequence[int],
    texts: Collection[int],
    rows: NDArray[np.bool_],
    quantity: int | None,
    decimal: str | None,
    *,
    missing: bool = True,
    units: Mapping[int, str],
) -> ColumnValues:
    """Read these rows, less any whose `quantity` is missing. Unless `missing`, no other may be."""
    numeric = [at for at in columns if at not in texts]
    targets = [] if quantity is None else [quantity]
    divisors = remove_units(grid, units)
    numbers = read_numbers(grid, numeric + targets, decimal, missing=missing or bool(targets))
    for at, divisor in divisors.items():
        numbers[:, (numeric + targets).index(at)] /= divisor
    if not missing and targets and np.isnan(numbers[:, :-1]).any():
        read_numbers(grid, numeric, decimal)  # which names the cell
    if targets:
        rows = rows & ~np.isnan(numbers[:, -1])
    if not rows.all():
        numbers = numbers[rows]
    views = iter(numbers.T)
    values = [as_text(grid.text(at)[rows]) if at in texts else next(views) for at in columns]
    quantities = numbers[:, -1].copy() if targets else None
    return ColumnValues(values, numbers[:, : len(numeric)], quantities, rows)


def encoded(
    encoding: Encoding, values: list[Values], numbers: Reals
) -> tuple[Reals, NDArray[np.bool_] | None]:
    """Return the used columns' features, and which were filled in. `numbers` may be overwritten."""
    is_plain = [each.kind for each in encoding.used] == [NUMBER] * numbers.shape[1]
    features = numbers if is_plain else encoding.encode(values)
    if not np.isnan(features.min()):
        return features, None
    missing = np.isnan(features)
    np.copyto(features, encoding.fills, where=missing)
    return features, missing


def choice_notes(choice: Choice) -> Iterator[str]:
    """Yield a note for each reason to leave columns out, and for each other treatment."""
    encoding, reasons = choice.encoding, defaultdict(list)
    for at, reason in choice.left_out.items():
        reasons[reason].append(encoding.columns[at].name)
    for reason, names in reasons.items():
        remedy = "" if reason == EMPTY else "; --keep makes a feature of a column"
        yield f"left out, as {reason}: {listed(names)}{remedy}"
    categorical = [each for each in encoding.used if each.kind == CATEGORY]
    for column in categorical[:_NOTED]:
        features = counted(len(column.categories), "one-hot feature")
        yield f"the category {quoted(column.name)} becomes {features}: {listed(column.categories)}"
    if others := [each.name for each in categorical[_NOTED:]]:
        yield f"more categories become one-hot features: {listed(others)}"
    for kind, unit in ((YEAR, "their year"), (TIME, "seconds")):
        if names := [each.name for each in encoding.used if each.kind == kind]:
            yield f"dates or times are taken as {unit}: {listed(names)}"


def gap_notes(
    encoding: Encoding, values: list[Values], missing: NDArray[np.bool_] | None
) -> Iterator[str]:
    """Yield notes on missing cells, and on categories that have no feature."""
    filled, blank, unknown = [], [], []
    gaps = None if missing is None else missing.sum(axis=0)
    for (column, span), each in zip(encoding.spans(), values, strict=True):
        name = quoted(column.name)
        if column.kind == CATEGORY:
            assert isinstance(each, pd.Categorical)
            if count := int(each.isna().sum()):
                blank.append(f"{count:,} in {name}")
            if (strange := ~each.categories.isin(column.categories)).any():
                count, words = counts_of(each)[strange].sum(), list(each.categories[strange])
                unknown.append(f"{count:,} in {name} ({listed(words)})")
        elif gaps is not None and gaps[span.start]:
            filled.append(f"{gaps[span.start]:,} in {name} ({column.fill:g})")
    for what, parts in (
        ("missing numbers take their column's median, or an imported imputer's value", filled),
        ("missing categories are 0 in all of their column's features", blank),
        ("rare or unseen categories are 0 in all of their column's features", unknown),
    ):
        if parts:
            more = f" and in {len(parts) - _NOTED:,} more" if len(parts) > _NOTED else ""
            yield f"{what}: {', '.join(parts[:_NOTED])}{more}"
