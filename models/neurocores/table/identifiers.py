# SPDX-License-Identifier: Apache-2.0
"""Tells a row counter, an ID or a clock from a measurement, by its name and its values."""

import re

import numpy as np

from neurocores.fixed import Reals

COUNTER, ID, CLOCK = "a row counter", "an ID", "a clock"


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_IDS = _set("id uuid guid uid userid rowid")
# These name an ID only if nearly every row has its own value.
_LIKELY_IDS = _set(
    "account case code counter customer idx index instance invoice key no nr num number obs "
    "observation order patient record ref row rownames sample seq sequence serial ticket user"
)
_TIMESTAMPS = _set("timestamp datetime unixtime")
_TIMES = _set(
    "clock date day elapsed epoch frame hours micros millis minutes ms ns sec seconds secs step t "
    "tick ticks time ts unix uptime us utc zeit"
)
_TIME_QUALIFIERS = _set("h in local log min s sample stamp")
_QUANTITIES = _set(
    "age altitude amount area cm cost current depth distance dose duration frequency g height hz "
    "income kg km lbs length level load mass mm population power pressure price revenue rpm salary "
    "sales score size speed temp temperature voltage volume wavelength weight width"
)

_MIN_ROWS = 10  # that show a count
_MIN_STEADY_ROWS = 20  # that show a steady rise
_MOSTLY = 0.9
_LARGEST_ID_STEP = 5  # a steady rise in longer steps is a clock's
_UNIX_TIMES = (0.9e9, 2.2e9)  # seconds: 1998 to 2039
_WRITTEN_DATES = (19000101, 21001231)


def words(name: str) -> list[str]:
    """Split `PassengerId` or `time (s)` into words in lower case."""
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def names_id(name: str) -> bool:
    parts = words(name)
    return bool(_IDS & {*parts[:1], *parts[-1:]})


def names_quantity(name: str) -> bool:
    return bool(_QUANTITIES & set(words(name)))


def names_clock(name: str) -> bool:
    """Return whether a name says time and nothing else, unlike `reaction time`."""
    parts = set(words(name))
    return bool(parts & _TIMESTAMPS or (parts & _TIMES and parts <= _TIMES | _TIME_QUALIFIERS))


def by_name(name: str, known: Reals) -> str | None:
    """Return ID or CLOCK if a column's name says so, and its known numbers agree."""
    parts = words(name)
    if _TIMESTAMPS & set(parts):
        return CLOCK
    if names_id(name) and _whole(known) and len(np.unique(known)) > 2:
        return ID
    if len(known) < _MIN_ROWS:
        return None
    if {"date", "time", "at", *_TIMES} & set(parts) and _are_dates(known):
        return CLOCK
    if names_clock(name) and len(distinct := np.unique(known)) >= _MIN_ROWS:
        is_shuffled = len(distinct) >= _MOSTLY * len(known) and _steady(np.diff(distinct))
        if is_shuffled or _mostly_ordered(known):
            return CLOCK
    if _LIKELY_IDS & set(parts[-1:]) and _whole(known) and not names_quantity(name):
        return ID if len(np.unique(known)) >= _MOSTLY * len(known) else None
    return None


def by_values(name: str, known: Reals, *, is_first: bool) -> str | None:
    """Return COUNTER, ID or CLOCK if the numbers run as no measurement does, even a sorted one.

    The gaps between sorted measurements vary widely. `name` is empty in a table with no header.
    """
    if len(known) < _MIN_ROWS or names_quantity(name):
        return None
    if known.max() == known.min() + len(known) - 1 and _whole(known):
        is_counted = (np.diff(known) == 1).all() or len(known) >= _MIN_STEADY_ROWS
        if is_counted and len(np.unique(known)) == len(known):
            return CLOCK if "year" in words(name) else COUNTER
    if known[0] > known[-1]:  # as in a log with the newest row first
        known = known[::-1]
    if len(known) < _MIN_STEADY_ROWS or (np.diff(known[:_MIN_STEADY_ROWS]) < 0).any():
        return None
    steps = np.diff(known)
    if steps.any() and (steps >= 0).all() and _are_dates(known):
        return CLOCK
    if not (is_first and (steps > 0).all() and _steady(steps)):
        return None
    if _whole(known):
        return ID if np.median(steps) <= _LARGEST_ID_STEP else CLOCK
    return None if name else CLOCK


def _whole(numbers: Reals) -> bool:
    return bool((numbers == np.floor(numbers)).all())


def _steady(steps: Reals) -> bool:
    usual = np.median(steps)
    return bool(((steps >= usual / 3) & (steps <= 2 * usual)).mean() >= _MOSTLY)


def _mostly_ordered(numbers: Reals) -> bool:
    """Return whether the numbers rise or fall, but for a few restarts."""
    steps = np.diff(numbers)
    return bool(max((steps > 0).sum(), (steps < 0).sum()) >= _MOSTLY * np.count_nonzero(steps))


def _are_dates(numbers: Reals) -> bool:
    """Return whether all are Unix times, in seconds to nanoseconds, or dates such as 20240131."""
    low, high = numbers.min(), numbers.max()
    if _WRITTEN_DATES[0] <= low <= high <= _WRITTEN_DATES[1]:
        return bool(((numbers % 100 <= 31) & (numbers // 100 % 100 <= 12)).all())
    return any(_UNIX_TIMES[0] <= low / e <= high / e <= _UNIX_TIMES[1] for e in (1, 1e3, 1e6, 1e9))
