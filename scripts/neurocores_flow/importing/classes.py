# SPDX-License-Identifier: Apache-2.0
"""Which class each output of a network stands for."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores_flow.data.cells import listed

_ADVICE = (
    "give each output's class, in order, with --labels A,B,...; if it is none, give --task regress"
)
_STRAY_ROWS = 1  # that another order may gain by chance, as with a rare class


@dataclass(frozen=True, eq=False)
class Classes:
    labels: NDArray[Any]  # [output]
    source: str

    def line(self) -> str:
        return f"  classes        {listed(self.labels.astype(str).tolist())} ({self.source})"


def name_outputs(
    count: int,
    own: NDArray[Any] | None,
    given: str | None,
    target: NDArray[Any] | None,
    winners: Ints,
) -> Classes:
    """Name `count` outputs by --labels, the graph's `own` labels, or the rows' labels `target`."""
    if given is not None:
        return Classes(_parse(given, count), "from --labels")
    if own is not None:
        return Classes(own, "from the graph")
    seen, index = np.unique([] if target is None else target, return_inverse=True)
    if target is None:
        return Classes(np.arange(count), "the outputs' numbers, as nothing names them")
    if seen.dtype.kind == "i" and seen.min() >= 0 and seen.max() < count:
        classes, expected = Classes(np.arange(count), "label i is output i"), target
    elif len(seen) == count:
        order = _order(seen)
        classes = Classes(seen[order], "the table's labels, sorted")
        expected = np.argsort(order)[index]
    else:
        raise InputError(
            f"the network has {count} unnamed outputs and the table has {len(seen)} labels, "
            f"{listed(seen.astype(str).tolist())}; if it is a classifier, {_ADVICE}"
        )
    confusion = np.zeros((count, count), np.int64)
    np.add.at(confusion, (winners, expected), 1)
    best = confusion[linear_sum_assignment(confusion, maximize=True)].sum()
    if best > confusion.trace() + _STRAY_ROWS:
        raise InputError(
            f"with its outputs taken as {listed(classes.labels.astype(str).tolist())}, the "
            f"network gets {confusion.trace()} of {len(winners)} rows right, but {best} in "
            f"another order; the table's columns may be out of order, or else, if it is a "
            f"classifier, {_ADVICE}"
        )
    return classes


def _parse(given: str, count: int) -> NDArray[Any]:
    labels = [each.strip() for each in given.split(",")]
    if not all(labels) or not len(labels) == len(set(labels)) == count:
        raise InputError(f"--labels is {given!r}; the network needs {count} different classes")
    if all(re.fullmatch("0|-?[1-9][0-9]{0,17}", each) for each in labels):
        return np.array(labels).astype(np.int64)
    return np.array(labels, dtype=object)


def _order(labels: NDArray[Any]) -> NDArray[np.intp]:
    """Numbers that the table writes like 10.0 arrive as text, and still sort as numbers."""
    try:
        return np.argsort(labels.astype(np.float64), kind="stable")
    except ValueError:
        return np.arange(len(labels))
