# SPDX-License-Identifier: Apache-2.0
"""The raw value of each of a model's columns: what it stands for, and its features' entries."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import TYPE_CHECKING, Any

import numpy as np

from neurocores.errors import InputError
from neurocores.raw.entry import MISSING, RAW, Entry, Kind, Line
from neurocores.raw.fit import Range, table_values

if TYPE_CHECKING:  # it loads scikit-learn, which a simulation need not wait for
    from neurocores.estimator import CoreEstimator

EVERY_COLUMN = "*"  # as a key of the steps: each column of numbers that has no step of its own

Step = float | str | Fraction

_FEW_VALUES = 32  # a range of fractions that holds fewer integers needs a step
_ENOUGH_VALUES = 1000  # for a suggested step, where the values have no last decimal place
_STEP_LIMIT = 10**100
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class RawColumn:
    """A column that the model uses. It has one raw value in a sample."""

    name: str
    entries: tuple[Entry, ...]  # one for each of its features
    step: Fraction = Fraction(1)  # the raw value r stands for r times this
    categories: tuple[str, ...] = ()  # the raw value is an index into these

    @property
    def step_text(self) -> str:
        return _step_text(self.step)

    @property
    def unflagged(self) -> tuple[int, int]:
        """Return the lowest and the highest raw value of a number that is not flagged."""
        return self.entries[0].base, self.entries[0].base + self.entries[0].width


def raw_columns(estimator: "CoreEstimator[Any]", steps: Mapping[str, Step]) -> list[RawColumn]:
    """Return the model's columns in the table's order, each with exact entries."""
    scaling, sources = estimator.scaling_, list(_sources(estimator))
    numbers = [name for name, categories, _ in sources if not categories]
    for name in steps:
        if name != EVERY_COLUMN and name not in numbers:
            raise InputError(
                f"--raw-step: the model has no column of numbers named {name!r}; "
                f"it has {_some([repr(each) for each in numbers]) or 'none'}"
            )
    given = {name: _fraction(name, step) for name, step in steps.items()}
    decimals = getattr(estimator, "decimals_", None)
    columns, needed, at = [], {}, 0
    for name, categories, fill in sources:
        step = given.get(name, given.get(EVERY_COLUMN))
        features = range(at, at := at + max(len(categories), 1))
        ranges = [
            Range(
                float(scaling.low[each]),
                float(scaling.high[each]),
                scaling.most - scaling.least,
                step or Fraction(1),
            )
            for each in features
        ]
        places = -1 if decimals is None else int(decimals[features[0]])
        if categories:
            columns.append(RawColumn(name, _category_entries(ranges), categories=categories))
        elif step is None and places and _holds_few(ranges[0], _FEW_VALUES):
            needed[name] = _suggested_step(ranges[0], places)
        else:
            columns.append(RawColumn(name, (_number_entry(name, ranges[0], fill),), ranges[0].step))
    if needed:
        raise InputError(_steps_needed(needed, known=decimals is not None))
    return columns


def _sources(
    estimator: "CoreEstimator[Any]",
) -> Iterator[tuple[str, tuple[str, ...], float | None]]:
    """Yield each used column's name, its categories, and what stands for a missing number."""
    if encoding := getattr(estimator, "encoding_", None):
        for at, column in enumerate(encoding.used):
            yield column.name if encoding.named else f"x{at}", column.categories, column.fill
    else:
        unnamed = [f"x{at}" for at in range(len(estimator.scaling_.low))]
        for name in getattr(estimator, "feature_names_in_", unnamed):
            yield str(name), (), None


def _fraction(name: str, step: Step) -> Fraction:
    """Return a step as it was written: 0.1 is a tenth, and not the double nearest to that."""
    try:
        text = str(step)
        fraction = Fraction(text if "/" in text else repr(float(text)))
    except (ValueError, ZeroDivisionError):
        fraction = Fraction(0)
    if not Fraction(1, _STEP_LIMIT) <= fraction <= _STEP_LIMIT:
        raise InputError(
            f"--raw-step: {name!r} has the step {step}; give a number from 1e-100 to 1e100, "
            "such as 0.1 or 1/255"
        )
    return fraction


def _category_entries(ranges: list[Range]) -> tuple[Entry, ...]:
    kinds = [Kind.CATEGORY] * (len(ranges) - 1) + [Kind.LAST_CATEGORY]
    return tuple(
        Entry(kind, index, 0, Line(0, each.level(1)), each.level(0))
        for index, (kind, each) in enumerate(zip(kinds, ranges, strict=True))
    )


def _number_entry(name: str, trained: Range, fill: float | None) -> Entry:
    start, end = trained.ends
    # A standardised range is wider than its values, so only its middle quarter must be in reach.
    middle, reach = (start + end) / 2, (end - start) / 8
    if middle - reach < RAW.min or middle + reach > RAW.max:
        problem, remedy = "does not fit 32 bits", "larger"
    elif _holds_few(trained, 2):
        problem, remedy = "holds fewer than two raw values", "smaller"
    else:
        if fill is None:
            fill = float(table_values(np.array([MISSING]), trained.step)[0])
        try:
            return _entry(trained, trained.level(fill))
        except InputError as error:
            problem, remedy = f"is such that {error}", "different"
    raise InputError(
        f"column {name!r}: in steps of {_step_text(trained.step)} its trained range, "
        f"{trained.low:g} to {trained.high:g}, {problem}; "
        f"give a {remedy} step, with --raw-step {shlex.quote(name + '=STEP')}"
    )


_entry = lru_cache(maxsize=4096)(Range.entry)  # the pixels of an image share their range


def _holds_few(trained: Range, count: int) -> bool:
    """Return whether the feature varies, but its range holds fewer raw values than this."""
    start, end = trained.ends
    slack = (end - start) / 2**40  # the double of 0.3 is a little under three steps of 0.1
    return start < end and floor(end + slack) - ceil(start - slack) + 1 < count


def _suggested_step(trained: Range, places: int) -> Fraction:
    if places < 0:
        start, end = trained.ends
        places = len(str(ceil(_ENOUGH_VALUES / (end - start))))
    return Fraction(1, 10**places)


def _steps_needed(steps: dict[str, Fraction], *, known: bool) -> str:
    names = _some([repr(name) for name in steps])
    if len(steps) > _NAMES_SHOWN:
        steps = {EVERY_COLUMN: min(steps.values())}
    options = (shlex.quote(f"{name}={_step_text(step)}") for name, step in steps.items())
    return (
        f"the trained range of {names} holds hardly any integers, and "
        f"{'the values are' if known else 'the values may be'} fractions; say what a raw 1 stands "
        f"for, as in {' '.join(f'--raw-step {each}' for each in options)}"
        f"{'' if known else ', or give a step of 1 where they are whole'}"
    )


def _step_text(step: Fraction) -> str:
    decimal = repr(float(step)).removesuffix(".0")
    return decimal if Fraction(decimal) == step else str(step)


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
