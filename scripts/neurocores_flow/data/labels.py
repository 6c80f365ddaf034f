# SPDX-License-Identifier: Apache-2.0
"""Reads a target column as class labels."""

import re
from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurocores_flow.data.cells import (
    MINUS,
    TRUTH,
    composed,
    folded,
    is_missing,
    is_number,
    listed,
    quoted,
)
from neurocores_flow.data.grid import Grid

MAX_LABEL_LENGTH = 200

# Not "1.000" or "1,000", which may be a thousand.
_WHOLE = re.compile(rf"([-+{MINUS}]?(?:0|[1-9][0-9]{{0,17}}))(?:[.,](?!000$)0*)?")
_FEW_CLASSES = 20
_ROWS_A_CLASS = 2  # on average, if whole numbers with gaps are to pass for classes
_IMBALANCE = 4  # the maximum ratio of the mean class size to the smallest, with many classes


def holds_quantities(grid: Grid, column: int) -> bool:
    """Return whether a column is numbers, and not plainly classes."""
    written = Counter(cell.strip() for cell in grid.text(column))
    numbers = {cell: count for cell, count in written.items() if is_number(cell)}
    if 2 * sum(numbers.values()) <= grid.rows or len(numbers) <= 2 < grid.rows:
        return False
    if any(re.fullmatch("0[0-9]+", cell) for cell in numbers):
        return False  # codes
    counts: Counter[int] = Counter()
    for cell, count in numbers.items():
        if (value := _whole(cell)) is None:
            return True
        counts[value] += count
    mean = counts.total() / len(counts)
    is_count = min(counts) in (0, 1) and max(counts) - min(counts) + 1 == len(counts)
    if len(counts) <= _FEW_CLASSES:
        return not (is_count or mean >= _ROWS_A_CLASS)
    return not (is_count and min(counts.values()) >= max(mean / _IMBALANCE, _ROWS_A_CLASS))


def holds_classes(grid: Grid, column: int, classes: NDArray[Any]) -> bool:
    """Return whether most cells of a column are among `classes`, in any letter case."""
    known = {_identity(folded(str(label))) for label in classes.tolist()}
    return 2 * sum(_identity(folded(e)) in known for e in grid.text(column)) > grid.rows


def new_labels(grid: Grid, column: int) -> NDArray[Any]:
    """Return integers if the labels print as written, else each label's first spelling."""
    codes, written = _distinct(grid, column)
    if any(map(is_number, written)) and all(is_number(e) or is_missing(e) for e in written):
        for at, label in enumerate(written):
            if is_missing(label):
                raise grid.error(_first(codes, at), column, f"{quoted(label)} is not a class")
    firsts: dict[int | str, str] = {}
    labels = [firsts.setdefault(_identity(label), label) for label in written]
    if all(label == str(_whole(label)) for label in labels):
        return np.array([int(label) for label in labels], dtype=np.int64)[codes]
    return np.array(labels, dtype=object)[codes]


def known_labels(grid: Grid, column: int, classes: NDArray[Any]) -> NDArray[Any]:
    """Return the labels in the type of `classes`. A label that is not among them is kept."""
    codes, written = _distinct(grid, column)
    known = classes.tolist()
    if isinstance(known[0], str):
        spellings = {_identity(label): label for label in known}
        labels = [e if e in known else spellings.get(_identity(e), e) for e in written]
        return np.array(labels, dtype=object if classes.dtype == object else str)[codes]
    values = [TRUTH.get(label.lower(), _whole(label)) for label in written]
    for at, value in enumerate(values):
        if value is None or (classes.dtype == bool and value not in TRUTH.values()):
            cause = f"{quoted(written[at])} is not like the model's classes, {listed(known)}"
            raise grid.error(_first(codes, at), column, cause)
    exact = np.array(values)
    narrow = exact.astype(classes.dtype)
    return np.asarray((narrow if np.array_equal(narrow, exact) else exact)[codes])


def label_notes(labels: NDArray[Any]) -> list[str]:
    """Return notes on labels that may not be meant as classes of their own."""
    alike, classes = defaultdict(list), [str(each) for each in pd.unique(labels)]
    for label in classes:
        alike[folded(label)].append(label)
    notes = [
        f"the labels {listed(group)} differ only in letter case or spacing, and are kept apart"
        for group in alike.values()
        if len(group) > 1
    ]
    missing = [label for label in classes if is_missing(label)]
    return notes + [f"{quoted(label)} is read as a label, not as a gap" for label in missing]


def _distinct(grid: Grid, column: int) -> tuple[NDArray[np.intp], list[str]]:
    """Return each row's index into the distinct labels, and those labels in file order."""
    codes, cells = pd.factorize(grid.text(column))
    written = [cell.strip() for cell in cells]
    for at, label in enumerate(written):
        if not label:
            raise grid.error(_first(codes, at), column, "the cell is empty")
        if "\n" in label or len(label) > MAX_LABEL_LENGTH:
            cause = f"a label is one line of up to {MAX_LABEL_LENGTH} characters"
            raise grid.error(_first(codes, at), column, f"{cause}; is a quote left open?")
    return codes, written


def _first(codes: NDArray[np.intp], code: int) -> int:
    return int(np.argmax(codes == code))


def _whole(label: str) -> int | None:
    match = _WHOLE.fullmatch(label)
    return int(match[1].replace(MINUS, "-")) if match else None


def _identity(label: str) -> int | str:
    """Return a key under which 1 and 1.0, or both Unicode forms of an accent, are equal."""
    value = _whole(label)
    return composed(label) if value is None else value
