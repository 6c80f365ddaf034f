# SPDX-License-Identifier: Apache-2.0
"""The stored rule by which a table's columns become a core's features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.storable import Storable
from neurocores.table import dates
from neurocores.table.units import as_amounts
from neurocores.table.values import Values, as_text, number_in

NUMBER, CATEGORY, YEAR, TIME, UNUSED = KINDS = ("number", "category", "year", "time", "unused")


@dataclass(frozen=True)
class Column(Storable):
    """One column of the training table, and how it becomes features."""

    name: str
    kind: str
    fill: float = 0.0  # stands for a missing number, year or time
    categories: tuple[str, ...] = ()  # each has a feature, which is 1 in its rows and else 0
    date_format: str = ""  # of a year or a time, for `pandas.to_datetime`
    unit: str = ""  # with which the numbers were written, such as % or $

    @property
    def feature_names(self) -> list[str]:
        if self.kind == CATEGORY:
            return [f"{self.name}={each}" for each in self.categories]
        return [] if self.kind == UNUSED else [self.name]

    def respelt(self, values: Values) -> Values:
        """Return a later table's values, with a category that is a number spelt as in training.

        pandas reads `01` as 1, and writes 1 as `1.0` in a column with gaps.
        """
        if self.kind != CATEGORY or not isinstance(values, pd.Categorical):
            return values
        numbers = pd.Series({each: number_in(each) for each in self.categories}, dtype=float)
        spellings: dict[float | None, object] = {
            number: each
            for each, number in numbers.dropna().drop_duplicates(keep=False).items()
            if each not in values.categories
        }
        return as_text(values.map(lambda e: spellings.get(number_in(e), e), na_action="ignore"))

    def encode(self, values: Values) -> Reals:
        """Return the features [row, feature], with NaN where a value is yet to be filled in."""
        if not isinstance(values, pd.Categorical):
            return values[:, None]
        if self.kind == CATEGORY:
            places = np.append(pd.Index(self.categories).get_indexer(values.categories), -1)
            return np.asarray(places[values.codes, None] == np.arange(len(self.categories)), float)
        times = dates.seconds(values, self.date_format)
        if (unread := np.isnan(times) & (values.codes >= 0)).any():
            word = values[int(unread.argmax())]
            raise InputError(f"column {self.name!r}: {word!r} is no date like the others")
        return (dates.years(times) if self.kind == YEAR else times)[:, None]


@dataclass(frozen=True)
class Encoding(Storable):
    """Every column of the training table but the target, in order."""

    columns: tuple[Column, ...]
    named: bool  # by a header; otherwise columns are matched by position

    @property
    def used(self) -> list[Column]:
        return [column for column in self.columns if column.kind != UNUSED]

    @property
    def feature_names(self) -> list[str]:
        return [name for column in self.columns for name in column.feature_names]

    @property
    def fills(self) -> Reals:
        """Return what stands for a missing value in each feature."""
        return np.array([each.fill for each in self.columns for _ in each.feature_names])

    def spans(self) -> Iterator[tuple[Column, slice]]:
        """Yield each used column, and where its features stand."""
        end = 0
        for column in self.used:
            start, end = end, end + len(column.feature_names)
            yield column, slice(start, end)

    def encode(self, values: Sequence[Values]) -> Reals:
        """Return the features of the used columns' values, with NaN for a missing number."""
        features = np.empty((len(values[0]), len(self.feature_names)))
        for (column, span), each in zip(self.spans(), values, strict=True):
            features[:, span] = column.encode(each)
        return features

    def filled(self, features: Reals) -> Reals:
        missing = np.isnan(features)
        return np.where(missing, self.fills, features) if missing.any() else features

    def is_encoded(self, array: NDArray[Any]) -> bool:
        """Return whether an array holds features already, and not the table's own columns."""
        if array.dtype.kind not in "biuf" or array.shape[1] != len(self.feature_names):
            return False
        if array.shape[1] not in (len(self.columns), len(self.used)):
            return True
        # The two have one width by chance, but only features have a category as ones and zeros.
        categories = (span for column, span in self.spans() if column.kind == CATEGORY)
        return all(np.isin(array[:, span], (0, 1)).all() for span in categories)

    def encode_frame(self, frame: pd.DataFrame) -> Reals:
        """Return the features of a DataFrame, by its columns' names or else by their order."""
        if self.named and has_names(frame):
            if lacking := [each.name for each in self.used if each.name not in frame.columns]:
                raise InputError(f"X lacks the model's columns {lacking}")
            series = [frame[each.name] for each in self.used]
        else:
            given = self.columns if frame.shape[1] == len(self.columns) else self.used
            if frame.shape[1] != len(given):
                raise InputError(
                    f"X has {frame.shape[1]} features, but the model is expecting {len(given)}"
                )
            series = [frame.iloc[:, at] for at, each in enumerate(given) if each.kind != UNUSED]
        pairs = zip(self.used, series, strict=True)
        return self.encode(
            [as_amounts(s, e.unit) if e.kind == NUMBER else e.respelt(as_text(s)) for e, s in pairs]
        )

    def check(self) -> None:
        """Raise an error if the parts are inconsistent, as those of a file may be."""
        for column in self.columns:
            texts = (column.name, column.date_format, column.unit, *column.categories)
            if not (
                column.kind in KINDS
                and all(isinstance(text, str) for text in texts)
                and np.isfinite(column.fill)
                and len(set(column.categories)) == len(column.categories)
                and bool(column.categories) == (column.kind == CATEGORY)
            ):
                raise InputError(f"its column {column.name!r} has no valid encoding")


def has_names(frame: pd.DataFrame) -> bool:
    """Return whether a DataFrame's columns have names, and not just numbers."""
    if not all(isinstance(name, str) for name in frame.columns):
        return False
    if frame.columns.has_duplicates:
        raise InputError(
            f"X has two columns named {frame.columns[frame.columns.duplicated()][0]!r}"
        )
    return True
