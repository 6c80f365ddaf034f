# SPDX-License-Identifier: Apache-2.0
"""Classifies the text of a CSV cell, and quotes it in messages."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.object_]
"""An array of `str`."""

GROUPING = " '\u2019\u00a0\u2009\u202f"  # thousands separators that are never decimal marks
MINUS = "\u2212"
TRUTH = {"false": 0, "true": 1}
TARGET_NAMES = {"category", "class", "label", "output", "target"}

_DOTTED = r".*\.[0-9]{1,2}\."  # a date, a version or an address
_NUMBER = re.compile(
    rf"(?!{_DOTTED})[-+{MINUS}]?[.,]?[0-9](?:[0-9.,]|[{GROUPING}][0-9]{{3}})*(?:[eE][-+]?\d+)?"
)
_MISSING = re.compile(r"[-+]?(?:nan|inf|infinity)|#?n/?a|<na>|null|\?|-|#[a-z/0]+[!?]|", re.I)
_QUOTED_LENGTH = 40
_LISTED = 8


def is_number(cell: str) -> bool:
    """Return whether a cell looks like a number, even an ambiguous or malformed one."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_missing(cell: str) -> bool:
    """Return whether a cell is empty, or a placeholder such as NaN or N/A."""
    return bool(_MISSING.fullmatch(cell.strip()))


def is_text(cell: str) -> bool:
    return not (is_number(cell) or is_missing(cell) or cell.strip().lower() in TRUTH)


def composed(text: str) -> str:
    """Normalise to NFC, so that both Unicode forms of an accent compare equal."""
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    return composed(" ".join(text.split()).casefold())


def name_key(name: str) -> str:
    """Return a key under which `sepal_length` and `Sepal Length` are equal."""
    return folded(name.replace("_", " "))


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}...")


def listed(values: Sequence[Any]) -> str:
    more = f" and {len(values) - _LISTED:,} more" if len(values) > _LISTED else ""
    return ", ".join(map(quoted, values[:_LISTED])) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
