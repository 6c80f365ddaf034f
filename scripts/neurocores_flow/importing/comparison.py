# SPDX-License-Identifier: Apache-2.0
"""Compares an imported classifier with the user's graph, and the graph with the table's labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.classifier import CoreClassifier
from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores_flow.data import Rows, rows_for
from neurocores_flow.data.cells import listed
from neurocores_flow.importing.classes import Classes
from neurocores_flow.importing.table import Table

CONVINCING = 0.5  # Cohen's kappa

_GUESSING = 0.1
_CHANGES_PER_POINT = 5  # equal scores can hide different answers, if the network is often wrong
_MIN_CLASS_ROWS = 3  # fewer may all lie on the edge of their class


@dataclass(frozen=True)
class Comparison:
    """Row counts from comparing two classifiers. Without labels, the `right` counts are None."""

    rows: int
    agreed: int
    float_right: int | None = None
    integer_right: int | None = None
    lost_classes: tuple[str, ...] = ()  # that the network gives, and the integer model never

    def fault(self, max_loss: float) -> str | None:
        """Return why the integer model fails the `max_loss` limit, or None if it passes."""
        changed = 100 * (self.rows - self.agreed) / self.rows
        max_changed = max_loss
        if self.float_right is not None and self.integer_right is not None:
            lost = 100 * (self.float_right - self.integer_right) / self.rows
            if lost > max_loss:
                return f"loses {lost:.2f} points of accuracy, more than {max_loss:g}"
            max_changed *= _CHANGES_PER_POINT
        if changed > max_changed:
            return f"changes the answer on {changed:.2f}% of the rows, more than {max_changed:g}%"
        if self.lost_classes and max_loss < 100:
            return f"never answers {listed(self.lost_classes)}, as the network does"
        return None

    def lines(self) -> Iterator[str]:
        agreed = f"{self.agreed} of {self.rows} rows"
        yield f"  agreement      {self.agreed / self.rows:.2%} ({agreed}) with onnxruntime"
        if self.float_right is not None and self.integer_right is not None:
            yield f"  float network  accuracy {self.float_right / self.rows:.2%}"
            yield f"  integer model  accuracy {self.integer_right / self.rows:.2%}"


def compare(
    estimator: CoreClassifier[Any], table: Table, rows: Rows, classes: Classes, winners: Ints
) -> tuple[Comparison, Ints | None]:
    """Give the estimator the table's columns, and compare its answers with the graph's `winners`.

    If the rows have labels, also return each as the number of its output.
    """
    wanted, got = classes.labels[winners], estimator.predict(rows.features)
    rows.name_columns(estimator)
    float_right = integer_right = expected = None
    if rows.target_at is not None:
        # Read again, so that the labels are spelt as the model's classes are.
        truth = rows_for(estimator, table.path, header=table.header, decimal=table.decimal).target
        assert truth is not None
        expected = _outputs_of(truth, classes, table.path)
        float_right, integer_right = (int((each == truth).sum()) for each in (wanted, got))
    given, counts = np.unique(wanted, return_counts=True)
    lost = tuple(map(str, np.setdiff1d(given[counts >= _MIN_CLASS_ROWS], got)))
    agreed = int((wanted == got).sum())
    return Comparison(len(got), agreed, float_right, integer_right, lost), expected


def score_text(winners: Ints, truth: Ints) -> str:
    return f"the network gets {(winners == truth).sum()} of {len(truth)} rows right"


def score_notes(winners: Ints, truth: Ints, remedy: str = "") -> tuple[str, ...]:
    """Refuse a table on which the network only guesses, and return a note if it does poorly."""
    score, kappa = score_text(winners, truth), kappa_of(winners, truth)
    if kappa < _GUESSING:
        raise InputError(
            f"{score}, which is no better than guessing; the table's columns may be out of order "
            f"or not scaled as in training, or its labels are not this network's classes{remedy}"
        )
    if kappa < CONVINCING:
        return (f"{score}; if it should do better, check the columns' order and scaling",)
    return ()


def kappa_of(winners: Ints, truth: Ints) -> float:
    """Return Cohen's kappa: 0 is guessing, and 1 is every row right."""
    accuracy = float((winners == truth).mean())
    if np.ptp(truth) == 0:  # kappa is 0 for a table of one class, however good the network
        return accuracy
    count = max(winners.max(), truth.max()) + 1
    shares = [np.bincount(each, minlength=count) / len(each) for each in (winners, truth)]
    chance = float(shares[0] @ shares[1])
    return (accuracy - chance) / (1 - chance)


def _outputs_of(truth: NDArray[Any], classes: Classes, table: Path) -> Ints:
    place = {label: at for at, label in enumerate(classes.labels)}
    if unknown := sorted(map(str, set(truth) - set(place))):
        raise InputError(
            f"{table} has labels that the network lacks, {listed(unknown)}; its classes are "
            f"{listed(classes.labels.astype(str).tolist())}, unless --labels renames them"
        )
    return np.array([place[label] for label in truth], np.int64)
