# SPDX-License-Identifier: Apache-2.0
"""Writes an estimator's predictions as CSV."""

import csv
import io
from typing import Any

from numpy.typing import NDArray
from sklearn.base import is_classifier, is_regressor

from neurocores.estimator import CoreEstimator
from neurocores_flow.data.cells import is_number

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_csv(estimator: CoreEstimator[Any], predictions: NDArray[Any]) -> str:
    """Return CSV text with a header, then one line per prediction."""
    default = (
        "label" if is_classifier(estimator) else "value" if is_regressor(estimator) else "cluster"
    )
    name = getattr(estimator, "target_name_", default)
    table = predictions.reshape(len(predictions), -1)
    count = table.shape[1]
    names = [name] if count == 1 else [f"{name}{at + 1}" for at in range(count)]
    text = io.StringIO()
    rows = (map(_escape_formula, row) for row in [names, *table.tolist()])
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _escape_formula(cell: object) -> object:
    """Prefix an apostrophe to text that a spreadsheet would run as a formula."""
    runs = isinstance(cell, str) and len(cell) > 1 and cell.startswith(_FORMULA)
    return f"'{cell}" if runs and not is_number(str(cell)) else cell
