# SPDX-License-Identifier: Apache-2.0
"""Reads numbers that are written with a unit, such as `45%`, `$1,200` or `3.5 kg`."""

import re
from collections import Counter
from typing import Any

import pandas as pd

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.table.values import FEW_VALUES, as_numbers, as_text, counts_of, meant_as_numbers

_CURRENCY = "$£¥\u20a0-\u20bf"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+\u2212]?)(?:(?P<before>[A-Z]{{0,2}}[{_CURRENCY}])\s*)?"
    r"(?P<number>[-+\u2212]?[.,]?[0-9]+(?:[.,\s'][0-9]{3})*(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?)"
    rf"(?(before)|\s*(?P<after>[%{_CURRENCY}]|°?[^\W\d_]{{1,8}}(?:/[^\W\d_]{{1,3}})?|°))"
)
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")
_ZERO = re.compile(r"0+([.,]0*)?")
PERCENT = "%"


def unit_of(text: pd.Categorical) -> str:
    """Return the unit of a column's numbers, or "" if it is not a column of such numbers.

    Codes and levels have letters too, so those are a unit only after many values, and all alike.
    """
    units = {word: _split(word)[1] for word in text.categories}
    rows = Counter[str]()
    for unit, count in zip(units.values(), counts_of(text), strict=True):
        rows[unit] += count
    unit = max(filter(None, rows), key=rows.__getitem__, default="")

    def fits(word: str) -> bool:
        return units[word] == unit or bool(_ZERO.fullmatch(word))

    if unit[-1:].isalpha():
        return unit if len(units) > FEW_VALUES and all(map(fits, units)) else ""
    return unit if unit and meant_as_numbers(text, fits) else ""


def has_unit(text: pd.Categorical) -> bool:
    """Return whether any cell is a number with a unit."""
    return any(map(is_amount, text.categories))


def as_amounts(series: "pd.Series[Any]", unit: str) -> Reals:
    """Return a DataFrame's column as numbers. Its cells have this unit, or else none has any."""
    if not unit or series.dtype.kind in "biuf" or not has_unit(text := as_text(series)):
        return as_numbers(series)
    numbers = {word: without_unit(word, unit) for word in text.categories}
    if strays := [word for word, number in numbers.items() if number is None]:
        raise InputError(f"column {series.name!r}: {strays[0]!r} is not a number in {unit}")
    return as_numbers(pd.Series(text, dtype=object, name=series.name).map(numbers)) / divisor(unit)


def without_unit(cell: str, unit: str) -> str | None:
    """Return the text of a cell's number if it has this unit, or is a zero that needs none."""
    number, found = _split(cell.strip())
    return number if found == unit or _ZERO.fullmatch(cell.strip()) else None


def is_amount(cell: str) -> bool:
    return bool(_split(cell.strip())[1])


def divisor(unit: str) -> int:
    """Return 100 for percentages, which are read as fractions, as a spreadsheet holds them."""
    return 100 if unit == PERCENT else 1


def _split(word: str) -> tuple[str, str]:
    is_debit = re.fullmatch(rf"\(.*[{_CURRENCY}].*\)", word)  # as accountants write a negative
    if not (match := _AMOUNT.fullmatch(f"-{word[1:-1]}" if is_debit else word)):
        return word, ""
    number = match["sign"] + match["number"]
    if match["before"] and _THOUSANDS.fullmatch(number):  # no price has three decimals
        number = number.replace(",", "")
    return number, match["before"] or match["after"]
