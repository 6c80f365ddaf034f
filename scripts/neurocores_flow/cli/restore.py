# SPDX-License-Identifier: Apache-2.0
"""`neurocores restore`."""

from pathlib import Path
from typing import Annotated

import typer

from neurocores.errors import InputError
from neurocores_flow.cli.console import out, report_notes
from neurocores_flow.cli.learnt_file import check_learnt_path


def restore(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL.npz", help="The model that was exported.")
    ],
    dump_file: Annotated[
        Path,
        typer.Argument(metavar="DUMP", help="From NAME_dump: raw bytes, or a log in hexadecimal."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="LEARNT.npz", help="The model file to write.")
    ],
) -> None:
    """Make a model file from the C header's dump of a core that has learnt."""
    from neurocores.modelfile import load, save
    from neurocores_flow.data.dump_file import read_dump

    check_learnt_path(output, model)
    estimator = load(model)
    dump, count = read_dump(dump_file)
    try:
        learnt = dump.restore(estimator)
    except InputError as error:
        raise InputError(f"cannot restore {dump_file} with {model}: {error}") from None
    before, after = (each.model_.image(estimator.build()) for each in (estimator, learnt))
    changed = sum(word != before.get(address) for address, word in after.items())
    save(learnt, output)
    if count > 1:
        report_notes((f"{dump_file} has {count} dumps; this is the last",))
    if not changed:
        report_notes(("the core has learnt nothing; was its learning switched on?",))
    out.print(f"changed words  {changed} of {len(after)}")
    out.print(f"saved          {output}")
