# SPDX-License-Identifier: Apache-2.0
"""Recognises and parses a column of dates or times of day."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from neurocores.fixed import Reals

_ISO = "ISO8601"
_DATE = re.compile(
    r"\d[-/. ]\w+[-/., ]+\d|\d:\d\d|^[A-Za-z]{3,9}\.? \d+,? \d{4}|^\d{8}T\d|^\d+[A-Za-z]{3}\d{4}$"
    r"|^(\d{4}[-/]\d\d|\d\d/\d{4}|[A-Za-z]{3,9} \d{4}|[A-Za-z]{3}-\d\d)$"  # months
)
_UNGUESSED = ("%d%b%Y", "%Y/%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%y")
_TIMES_OF_DAY = ("%H:%M:%S", "%H:%M:%S.%f", "%H:%M", "%I:%M %p", "%I:%M:%S %p")
# pandas guesses no format with a year of two digits.
_SHORT_YEARS = [
    date + time
    for date in ("%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%y", "%d-%b-%y")
    for time in ("", " %H:%M", " %H:%M:%S")
]
_SAMPLE = 500  # distinct cells that tell the format
_PARSED_SHARE = 0.9


def date_format(text: pd.Categorical) -> str | None:
    """Return the format of a column's dates for `pandas.to_datetime`, or None if it has none.

    If day and month can be exchanged, the reading in which time runs most smoothly is taken.
    """
    words = text.categories[:: len(text.categories) // _SAMPLE + 1]
    dated = [word for word in words if _DATE.search(word)]
    if not dated or len(dated) < _PARSED_SHARE * len(words):
        return None
    day_first = "/" not in dated[0]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # that the cell allows only the other order
        guesses = [guess_datetime_format(dated[0], each) for each in (day_first, not day_first)]
    best, best_rank = None, (0, 0.0)
    for form in filter(None, [_ISO, *guesses, *_SHORT_YEARS, *_UNGUESSED, *_TIMES_OF_DAY]):
        times = _parsed(words, form).dropna()
        if len(times) >= _PARSED_SHARE * len(words) and not form.startswith("%Y-%d"):
            rank = (len(times), -np.abs(np.diff(_seconds(times))).sum())
            if rank > best_rank:
                best, best_rank = form, rank
    return best


def seconds(text: pd.Categorical, form: str) -> Reals:
    """Return each row's seconds since 1970 in UTC, or since midnight; NaN if it is no date."""
    start = _seconds(pd.to_datetime(["1900"], utc=True)) if form in _TIMES_OF_DAY else 0
    distinct = _seconds(_parsed(text.categories, form)) - start
    if (unread := np.isnan(distinct)).any():  # pandas may have parsed the column already
        distinct[unread] = _seconds(_parsed(text.categories[unread], _ISO))
    return np.asarray(np.append(distinct, np.nan)[text.codes])


def years(times: Reals) -> Reals:
    """Return the year of each time in seconds."""
    starts = np.floor(np.nan_to_num(times)).astype("datetime64[s]").astype("datetime64[Y]")
    return np.where(np.isnan(times), np.nan, starts.astype(np.int64) + 1970)


def are_years(times: Reals) -> bool:
    """Return whether all times are the start of a year, as when only the year is known."""
    known = times[~np.isnan(times)].astype("datetime64[s]")
    return bool((known == known.astype("datetime64[Y]")).all())


def _parsed(words: "pd.Index[str]", form: str) -> pd.DatetimeIndex:
    return pd.to_datetime(words, format=form, errors="coerce", utc=True)


def _seconds(times: pd.DatetimeIndex) -> Reals:
    since = times.tz_localize(None).to_numpy().astype("datetime64[us]") - np.datetime64(0, "us")
    return np.asarray(since / np.timedelta64(1, "s"))
