# SPDX-License-Identifier: Apache-2.0
"""`neurocores predict`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neurocores_flow.cli.console import report_notes, report_outside
from neurocores_flow.cli.table_options import Decimal, Header

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from neurocores.estimator import CoreEstimator


def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL.npz", help="From `neurocores train`.")],
    table: Annotated[Path, typer.Argument(metavar="DATA.csv", help="A row for each sample.")],
    header: Header = None,
    decimal: Decimal = None,
) -> None:
    """Print the integer model's answer to each row of a table, as CSV."""
    from neurocores.modelfile import load
    from neurocores_flow.data import rows_for

    estimator = load(model)
    rows = rows_for(estimator, table, with_target=False, header=header, decimal=decimal)
    report_notes(rows.notes)
    report_outside(estimator, rows)
    print_predictions(estimator, estimator.predict(rows.features))


def print_predictions(estimator: "CoreEstimator[Any]", predictions: "NDArray[Any]") -> None:
    from neurocores_flow.data.predictions import as_csv

    try:
        sys.stdout.buffer.write(as_csv(estimator, predictions).encode())
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # the reader has all it wants; Python would flush once more at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
