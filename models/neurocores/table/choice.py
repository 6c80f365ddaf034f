# SPDX-License-Identifier: Apache-2.0
"""Chooses, from the training rows, which columns become features and how."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurocores.fixed import Reals
from neurocores.holdout import FOLDS
from neurocores.table import dates, identifiers
from neurocores.table.encoding import CATEGORY, NUMBER, TIME, UNUSED, YEAR, Column, Encoding
from neurocores.table.identifiers import CLOCK, ID
from neurocores.table.values import Values, counts_of, median

FREE_TEXT, EMPTY, MOSTLY_MISSING = "names or free text", "empty", "mostly missing"
ONE_HOT, AS_BEFORE = "the rest of a one-hot target", "in the old model"

MAX_CATEGORIES = 32  # of one column; the rarer ones have no feature
MAX_KEPT_CATEGORIES = 256  # if the user asks for the column

_MIN_KNOWN_SHARE = 0.25
_MIN_ONE_HOT_ROWS = 20
_UNORDERED = 0.1  # of a clock's steps that go backwards


@dataclass(frozen=True, eq=False)
class Choice:
    encoding: Encoding
    left_out: dict[int, str]  # why, by the column's index; the user's own choices are not here
    clock: Reals | None  # each row's time, if the table has a clock
    clock_name: str | None


@dataclass(frozen=True, eq=False)
class _Candidate:
    """What a column would become as a feature, and any reason why it should not."""

    column: Column
    objection: str | None = None
    times: Reals | None = None  # if it is a clock
    is_guess: bool = False  # only the values speak against it


def choose(
    names: Sequence[str],
    values: Sequence[Values],
    target: NDArray[Any] | None,
    *,
    named: bool,
    drop: Collection[int] = (),
    keep: Collection[int] = (),
    like: Encoding | None = None,
    units: Sequence[str] = (),
) -> Choice:
    """Choose for each column but the target. `drop` and `keep` override the choice by index.

    If `like` has the same columns, they keep its choices and categories. `units` has the
    unit, if any, with which each column's numbers were written.
    """
    candidates = [
        _of_text(name, each, MAX_KEPT_CATEGORIES if at in keep else MAX_CATEGORIES)
        if isinstance(each, pd.Categorical)
        else _of_numbers(name, each, named=named, is_first=at == 0)
        for at, (name, each) in enumerate(zip(names, values, strict=True))
    ]
    for at, unit in enumerate(units):
        candidates[at] = replace(candidates[at], column=replace(candidates[at].column, unit=unit))
    for at in _rest_of_one_hot(values, target):
        candidates[at] = replace(candidates[at], objection=ONE_HOT, is_guess=True)
    if like and {each.name for each in like.columns} == set(names):
        old = {each.name: each for each in like.columns}
        candidates = [_as_before(each, old[each.column.name]) for each in candidates]
    left_out = {
        at: each.objection
        for at, each in enumerate(candidates)
        if each.objection and at not in drop and (at not in keep or each.objection == EMPTY)
    }
    if len({*left_out, *drop}) == len(candidates):  # as in a table of x and f(x)
        spared = [at for at in left_out if candidates[at].is_guess]
        for at in spared:
            candidates[at] = _Candidate(candidates[at].column)
            del left_out[at]
    columns = tuple(
        Column(each.column.name, UNUSED) if at in left_out or at in drop else each.column
        for at, each in enumerate(candidates)
    )
    return Choice(Encoding(columns, named), left_out, *_clock(candidates))


def _of_numbers(name: str, numbers: Reals, *, named: bool, is_first: bool) -> _Candidate:
    known = np.ascontiguousarray(numbers)
    known = known[np.isfinite(known)]
    column, header = Column(name, NUMBER, median(known)), name if named else ""
    if len(known) < _MIN_KNOWN_SHARE * len(numbers):
        return _Candidate(column, MOSTLY_MISSING if len(known) else EMPTY)
    with np.errstate(over="ignore", invalid="ignore"):
        certain = identifiers.by_name(header, known)
        role = certain or identifiers.by_values(header, known, is_first=is_first)
    return _Candidate(column, role, numbers if role == CLOCK else None, is_guess=not certain)


def _of_text(name: str, text: pd.Categorical, limit: int) -> _Candidate:
    counts = counts_of(text)
    if not counts.any():
        return _Candidate(Column(name, UNUSED), EMPTY)
    if form := dates.date_format(text):
        times = dates.seconds(text, form)
        if dates.are_years(times) and 1 < len(counts) <= counts.sum() / 2:
            return _Candidate(Column(name, YEAR, median(dates.years(times)), date_format=form))
        return _Candidate(Column(name, TIME, median(times), date_format=form), CLOCK, times)
    commonest = np.argsort(-counts, kind="stable")[: min(limit, np.count_nonzero(counts))]
    column = Column(name, CATEGORY, categories=tuple(sorted(text.categories[commonest])))
    if len(commonest) <= 2:
        return _Candidate(column)
    if identifiers.names_id(name):
        return _Candidate(column, ID)
    are_distinct = 2 * np.count_nonzero(counts) > counts.sum()
    if not (are_distinct or 2 * counts[commonest].sum() < counts.sum()):
        return _Candidate(column)
    if identifiers.names_clock(name):  # in a format of its own, so only the order is known
        return _Candidate(column, CLOCK, text.codes.astype(np.float64))
    return _Candidate(column, FREE_TEXT)


def _as_before(new: _Candidate, old: Column) -> _Candidate:
    if old.kind == UNUSED:
        return replace(new, objection=new.objection or AS_BEFORE, is_guess=False)
    if old.kind != new.column.kind:
        return new
    return replace(new, column=old if old.kind == CATEGORY else new.column, objection=None)


def _rest_of_one_hot(values: Sequence[Values], target: NDArray[Any] | None) -> list[int]:
    """Return the columns of 0 and 1 which, with the target, have exactly one 1 in each row."""
    if target is None or target.ndim > 1 or len(target) < _MIN_ONE_HOT_ROWS:
        return []
    labels = [str(each).lower().removesuffix(".0") for each in pd.unique(target)[:3]]
    if set(labels) not in ({"0", "1"}, {"false", "true"}):
        return []
    covered = (target == target[0]) == (labels[0] in ("1", "true"))
    first = int(covered.argmax())
    flags = {
        at: each == 1
        for at, each in enumerate(values)
        if isinstance(each, np.ndarray) and each[first] == 0 and not each[covered].any()
        if ((each == 0) | (each == 1)).all() and each.any()
    }
    chosen = []
    for at in sorted(flags, key=lambda at: -flags[at].sum()):
        if not (covered & flags[at]).any():
            covered = covered | flags[at]
            chosen.append(at)
    return chosen if covered.all() else []


def _clock(candidates: list[_Candidate]) -> tuple[Reals | None, str | None]:
    """Return the times and the name of the clock that best follows the rows' order."""
    found: tuple[Reals | None, str | None] = (None, None)
    fewest = np.inf
    for each in candidates:
        if each.times is None:
            continue
        times: Reals = np.asarray(pd.Series(each.times).ffill().bfill())
        steps = np.diff(times)
        turns = min((steps < 0).sum(), (steps > 0).sum(), _UNORDERED * len(steps))
        if len(np.unique(times)) < FOLDS:
            if turns or not steps.any():
                continue
            times = np.arange(len(times), dtype=np.float64)  # too coarse, but the rows are in order
        if turns < fewest:
            found, fewest = (times, each.column.name), turns
    return found
