# SPDX-License-Identifier: Apache-2.0
"""`neurocores lint` and `docs`, which are for work on a checkout."""

import atexit
import gc
from pathlib import Path

import typer

from neurocores_flow.cli.console import out
from neurocores_flow.reports.doc_tables import with_tables


def lint() -> None:
    """Lint the SystemVerilog in every configuration of the regression, and the VHDL's style."""
    from neurocores_flow.hdl.lint import lint_all

    atexit.unregister(gc.freeze)  # pyslang reports all that is not collected as a leak
    clean = True
    for name, errors in lint_all():
        out.print(f"{'FAIL' if errors else 'pass'}  {name}\n{errors}".rstrip())
        clean &= not errors
    raise typer.Exit(0 if clean else 1)


def docs() -> None:
    """Rewrite the generated tables in a checkout's docs/."""
    for page in Path("docs").rglob("*.md"):
        page.write_text(with_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
