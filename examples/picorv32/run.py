# SPDX-License-Identifier: Apache-2.0
"""Runs the rows of a table through the PicoRV32 system, and counts the cycles."""

import sys
import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from system import NAME, System

from neurocores.errors import CheckError, InputError
from neurocores.modelfile import load
from neurocores_flow.cli.design_options import Params, Raw, RawSteps, design_options
from neurocores_flow.data import rows_for
from neurocores_flow.export import Export


def main(
    model: Annotated[Path, typer.Argument(metavar="MODEL.npz")],
    table: Annotated[Path, typer.Argument(metavar="DATA.csv")],
    params: Params = "",
    raw: Raw = False,
    raw_steps: RawSteps = None,
) -> None:
    """Check the firmware's answers against the integer model, and print its mean cycles."""
    design = Export(NAME, load(model), design_options(params, raw_steps, raw=raw, mmio=True))
    scaler = design.scaler
    assert scaler is not None  # or --mmio has been refused
    values = scaler.raw_values(rows_for(design.estimator, table, with_target=False).features)
    results = scaler.answer(design.model, scaler.samples(values))
    if design.classes or design.outputs:
        answers = results["label" if design.classes else "outputs"]
    else:
        answers = design.estimator.decode(results)
    expected = np.column_stack([results["status"], answers])

    with tempfile.TemporaryDirectory() as folder:
        system = System(design, Path(folder))
        replies = np.array(system.run(system.predict(values)))
        if wrong := (np.delete(replies, 1, axis=1) != expected).any(axis=1).sum():
            raise CheckError(f"{wrong} of {len(values)} rows differ from the integer model")
        cycles = replies[:, 1].mean()
        print(f"with the core  {cycles:,.0f} cycles a row; all {len(values)} equal the model's")
        if system.has_plain_c:
            _, counts, labels = np.array(system.run(system.predict(values, in_c=True))).T
            same = (labels == answers).sum()
            print(f"in plain C     {counts.mean():,.0f} cycles a row; {same} equal the model's")
            print(f"ratio          {counts.mean() / cycles:.1f}")


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    try:
        app()
    except (CheckError, InputError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
