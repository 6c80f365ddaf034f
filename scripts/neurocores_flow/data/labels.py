# SPDX-License-Identifier: Apache-2.0
"""Reads a target column as class labels."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurocores.table.identifiers import names_quantity, words
from neurocores.table.units import unit_of
from neurocores.table.values import as_text
from neurocores_flow.data.cells import (
    MINUS,
    TRUTH,
    composed,
    folded,
    is_missing,
    is_number,
    is_text,
    listed,
    quoted,
)
from neurocores_flow.data.grid import Grid

MAX_LABEL_LENGTH = 200

# Not "1.000" or "1,000", which may be a thousand.
_WHOLE = re.compile(rf"([-+{MINUS}]?(?:0|[1-9][0-9]{{0,17}}))(?:[.,](?!000$)0*)?")
# Among text labels. Others that look like gaps, such as "-" beside "+", or "null", may be classes.
_GAP = re.compile(r"(?i:nan|#?n/a|<na>|#[a-z/0]+[!?])|NA|NULL|\?|")
_CLASS_WORDS = {"category", "class", "label"}
FEW_LEVELS = 5  # up to which even a price is taken for classes
_FEW_CLASSES = 20
_ROUND = 100  # many values that are all multiples of this are amounts, not codes
_COMMON_SHARE = 0.9  # of many classes, which must be of about the mean size
_ROWS_A_CLASS = 2  # on average, if whole numbers with gaps are to pass for classes
_IMBALANCE = 4  # the maximum ratio of the mean class size to that of a common class


def holds_quantities(grid: Grid, column: int) -> bool:
    """Return whether a column is numbers, and not plainly classes."""
    name = grid.names[column] if grid.names else ""
    written = Counter(cell.strip() for cell in grid.text(column))
    if not all(map(is_number, written)) and unit_of(as_text(grid.text(column))):
        return len(written) > FEW_LEVELS and not names_classes(name)
    numbers = {cell: count for cell, count in written.items() if is_number(cell)}
    known = sum(count for cell, count in written.items() if not is_missing(cell))
    if 2 * sum(numbers.values()) <= known or len(numbers) <= 2 < known:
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
    if names_classes(name) and mean >= _ROWS_A_CLASS:
        return False
    if len(counts) > FEW_LEVELS and names_quantity(name):
        return True
    if len(counts) <= _FEW_CLASSES:
        are_amounts = 2 * len(counts) > _FEW_CLASSES and math.gcd(*counts) % _ROUND == 0
        return are_amounts or not (is_count or mean >= _ROWS_A_CLASS)
    common = sum(count >= max(mean / _IMBALANCE, _ROWS_A_CLASS) for count in counts.values())
    return not (is_count and common >= _COMMON_SHARE * len(counts))


def names_classes(name: str) -> bool:
    return bool(_CLASS_WORDS & set(words(name)))


def unlabelled(grid: Grid, column: int, kept: Collection[Any] = ()) -> NDArray[np.bool_]:
    """Return, for each row, whether its label is missing. Those in `kept` are labels."""
    codes, cells = pd.factorize(grid.text(column))
    written = [cell.strip() for cell in cells]
    among_numbers = any(map(is_number, written)) and not any(map(is_text, written))
    if any(re.fullmatch("[A-Z]{2}", label) and label != "NA" for label in written):
        kept = [*kept, "NA"]  # as beside EU
    gaps = [
        label not in kept and bool(is_missing(label) if among_numbers else _GAP.fullmatch(label))
        for label in written
    ]
    return np.asarray(np.array(gaps)[codes])


def holds_classes(grid: Grid, column: int, classes: NDArray[Any]) -> bool:
    """Return whether most cells of a column are among `classes`, in any letter case."""
    known = {_identity(folded(str(label))) for label in classes.tolist()}
    return 2 * sum(_identity(folded(e)) in known for e in grid.text(column)) > grid.rows


def is_class(cell: str, classes: NDArray[Any]) -> bool:
    return _identity(cell) in {_identity(str(label)) for label in classes.tolist()}


def new_labels(grid: Grid, column: int, rows: NDArray[np.bool_]) -> NDArray[Any]:
    """Return these rows' labels: integers if they print as written, else their first spelling."""
    codes, written, _ = _distinct(grid, column, rows)
    firsts: dict[int | str, str] = {}
    labels = [firsts.setdefault(_identity(label), label) for label in written]
    if all(label == str(_whole(label)) for label in labels):
        return np.array([int(label) for label in labels], dtype=np.int64)[codes]
    return np.array(labels, dtype=object)[codes]


def known_labels(
    grid: Grid, column: int, rows: NDArray[np.bool_], classes: NDArray[Any]
) -> NDArray[Any]:
    """Return these rows' labels in the type of `classes`. One that is not among them is kept."""
    codes, written, firsts = _distinct(grid, column, rows)
    known = classes.tolist()
    if isinstance(known[0], str):
        spellings = {_identity(label): label for label in known}
        labels = [e if e in known else spellings.get(_identity(e), e) for e in written]
        return np.array(labels, dtype=object if classes.dtype == object else str)[codes]
    values = [TRUTH.get(label.lower(), _whole(label)) for label in written]
    for at, value in enumerate(values):
        if value is None or (classes.dtype == bool and value not in TRUTH.values()):
            cause = f"{quoted(written[at])} is not like the model's classes, {listed(known)}"
            raise grid.error(firsts[at], column, cause)
    exact = np.array(values)
    narrow = exact.astype(classes.dtype)
    return np.asarray((narrow if np.array_equal(narrow, exact) else exact)[codes])


def as_written(given: Sequence[str], labels: NDArray[Any]) -> list[str]:
    """Return labels from the command line, spelt as among `labels` if they are the same class."""
    spellings = {_identity(str(label)): str(label) for label in pd.unique(labels)}
    keys = {_identity(label.strip()): label for label in given}
    are_whole = labels.dtype.kind == "i"
    return [spellings.get(key, str(key) if are_whole else label) for key, label in keys.items()]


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


def _distinct(
    grid: Grid, column: int, rows: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], list[str], list[int]]:
    """Return these rows' indices into their distinct labels, the labels, and their first rows."""
    codes, cells = pd.factorize(grid.text(column)[rows])
    written = [cell.strip() for cell in cells]
    firsts = np.flatnonzero(rows)[np.unique(codes, return_index=True)[1]].tolist()
    for row, label in zip(firsts, written, strict=True):
        if "\n" in label or len(label) > MAX_LABEL_LENGTH:
            cause = f"a label is one line of up to {MAX_LABEL_LENGTH} characters"
            raise grid.error(row, column, f"{cause}; is a quote left open?")
    return codes, written, firsts


def _whole(label: str) -> int | None:
    match = _WHOLE.fullmatch(label)
    return int(match[1].replace(MINUS, "-")) if match else None


def _identity(label: str) -> int | str:
    """Return a key under which 1 and 1.0, or both Unicode forms of an accent, are equal."""
    value = _whole(label)
    return composed(label) if value is None else value
