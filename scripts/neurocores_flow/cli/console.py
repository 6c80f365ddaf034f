# SPDX-License-Identifier: Apache-2.0
"""Results go to standard output, and all else to standard error. No text is taken as markup."""

from typing import TYPE_CHECKING, Any

from rich.console import Console

if TYPE_CHECKING:  # they load scikit-learn and pandas, which `sim` need not wait for
    from neurocores.estimator import CoreEstimator
    from neurocores_flow.data import Rows

out = Console(soft_wrap=True, markup=False, highlight=False, emoji=False)
err = Console(soft_wrap=True, markup=False, highlight=False, emoji=False, stderr=True)


def report_notes(notes: tuple[str, ...]) -> None:
    for note in notes:
        err.print(f"note: {note}")


def report_outside(estimator: "CoreEstimator[Any]", rows: "Rows") -> None:
    """Count, by column, the values that lie outside the trained range."""
    low, high = estimator.scaling_.low, estimator.scaling_.high
    counts = ((rows.features < low) | (rows.features > high)).sum(axis=0)
    if counts.any():
        err.print("note: values outside the trained range saturate, as in the core:")
    for at in counts.nonzero()[0]:
        trained = f"trained on {low[at]:g} to {high[at]:g}"
        err.print(
            f"  {rows.feature_name(at)}: {counts[at]:,} of {len(rows.features):,} ({trained})"
        )
