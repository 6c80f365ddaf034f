# SPDX-License-Identifier: Apache-2.0
"""Reads the parameter `reserve`: the labels of classes that a core will first meet in the field."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.errors import InputError

Labels = str | int | Iterable[str | int] | None
"""One label, or several."""


def reserved_labels(reserve: Labels, known: NDArray[Any]) -> NDArray[Any]:
    """Return the reserved labels as text or as numbers, whichever the known labels are."""
    given = [] if reserve is None else np.ravel(np.array(reserve, dtype=object)).tolist()
    if not all(isinstance(each, str | int | float | np.generic) for each in given):
        raise InputError(f"reserve is {reserve!r}; give a label, or a tuple of labels")
    if not given:
        return known[:0]
    if not isinstance(known[0], str):
        return np.array([_whole_number(each) for each in given])
    if not all(str(each).strip() for each in given):
        raise InputError("a reserved class needs a name")
    return np.array([str(each) for each in given], object if known.dtype == object else str)


def _whole_number(label: Any) -> int:
    with suppress(ValueError, OverflowError):
        if int(label) == float(label):
            return int(np.int64(int(label)))
    raise InputError(f"cannot reserve the class {label!r}: the other classes are whole numbers")
