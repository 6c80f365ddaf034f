# SPDX-License-Identifier: Apache-2.0
"""`neurocores merge`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from neurocores_flow.cli.console import err, out
from neurocores_flow.regression.merge import merge as merge_shards
from neurocores_flow.regression.merge import read_shard_results


def merge(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="RESULT...", help="Shards' result files, or folders of them."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The JUnit report to write.")
    ] = Path("build", "junit.xml"),
) -> None:
    """Join the results and coverage of `pytest --shard K/N` into one report, and judge it."""
    merged = merge_shards(list(read_shard_results(paths)))
    merged.write_junit(output)
    for coverage in merged.coverage:
        if not coverage.fails:
            out.print(str(coverage))
    for case in merged.failures:
        out.print(Text.assemble(("FAIL ", "red"), f"{case.name}: {case.failure}"))
    passed = sum(not each.failure for each in merged.tests)
    total = f"{passed} of {len(merged.tests)} tests passed; {len(merged.failures)} checks failed"
    out.print(Text(total, "red" if merged.failures else "green"))
    err.print(f"wrote {output}")
    raise typer.Exit(1 if merged.failures else 0)
