# SPDX-License-Identifier: Apache-2.0
"""The values of one column, as numbers or as text. A missing value is NaN in both."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals

Values = Reals | pd.Categorical

# Whatever pandas reads as NaN is here, so that a file and its DataFrame have the same categories.
_PLACEHOLDER = re.compile(r"(?i:-?nan|#?n/?a|<na>|null|#[a-z/0]+[!?])|None|\?|-|")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(,\d{3}|\.\d+)")  # 1,234 may be 1.234
FEW_VALUES = 10
_STRAY_SHARE = 0.05  # of the cells


def as_text(cells: Any) -> pd.Categorical:
    """Return the cells as text, without surrounding spaces, and with placeholders as missing."""
    codes, distinct = pd.factorize(cells)
    words = [
        str(int(each) if isinstance(each, float) and each.is_integer() else each).strip()
        for each in distinct
    ]
    known = [None if _PLACEHOLDER.fullmatch(word) else word for word in words]
    merged, categories = pd.factorize(np.array([*known, None], dtype=object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(categories, dtype=object))


def as_numbers(series: "pd.Series[Any]") -> Reals:
    """Return a DataFrame's column as numbers, or raise an error that quotes a cell of text."""
    if series.dtype.kind == "m":
        series = series.dt.total_seconds()
    if series.dtype.kind in "biuf":
        return np.asarray(series.to_numpy(np.float64, na_value=np.nan))
    text = as_text(series)
    numbers = [number_in(word) for word in text.categories]
    if None in numbers:
        word = text.categories[numbers.index(None)]
        raise InputError(f"column {series.name!r}: {word!r} is not a number")
    return np.asarray(np.array([*numbers, np.nan])[text.codes])


def values_of(series: "pd.Series[Any]") -> Values:
    """Return a DataFrame's column as numbers if it is meant to hold them, and else as text."""
    if series.dtype.kind in "biufm":
        return as_numbers(series)
    text = as_text(series)
    if series.dtype != "category" and meant_as_numbers(text, lambda e: number_in(e) is not None):
        return as_numbers(series)
    return text


def meant_as_numbers(text: pd.Categorical, is_number: Callable[[str], bool]) -> bool:
    """Return whether any text among a column's numbers is a mistake, such as `4 kg`.

    It is none among a few levels (2, 3, `5more`), or in codes of which some have letters.
    """
    counts = counts_of(text)
    words = counts[np.array([not is_number(each) for each in text.categories], dtype=bool)]
    if len(words) and len(counts) <= FEW_VALUES and words.min() > 1:
        return False
    share = 0.5 if len(words) <= FEW_VALUES else _STRAY_SHARE
    return bool(not len(words) or words.sum() < share * counts.sum())


def counts_of(text: pd.Categorical) -> Ints:
    """Return the number of rows of each of `text.categories`."""
    return np.bincount(text.codes[text.codes >= 0], minlength=len(text.categories))


def median(numbers: Reals) -> float:
    """Return the median of the known numbers, or 0 if there are none."""
    known = numbers[~np.isnan(numbers)]
    known /= 2  # so that the mean of the middle two cannot overflow
    return 2 * float(np.median(known, overwrite_input=True)) if len(known) else 0.0


def number_in(word: str) -> float | None:
    """Return the number that a DataFrame's cell of text spells, if any."""
    if _THOUSANDS.fullmatch(word):
        return float(word.replace(",", ""))
    if word.lower() in ("false", "true"):
        return float(word.lower() == "true")
    try:
        return None if "_" in word else float(word)
    except ValueError:
        return None
