# SPDX-License-Identifier: Apache-2.0
"""`neurocores run`."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neurocores.errors import InputError
from neurocores_flow.cli.console import err, report_notes, report_outside
from neurocores_flow.cli.learnt_file import check_learnt_path
from neurocores_flow.cli.predict import print_predictions
from neurocores_flow.cli.table_options import Decimal, Header
from neurocores_flow.cli.waiting import install, spinner
from neurocores_flow.sim.request import parse_parameters

if TYPE_CHECKING:
    from neurocores.estimator import CoreEstimator
    from neurocores_flow.data import Rows
    from neurocores_tb.shell.batch import Batch

_SIMULATED = "sim"


def run(
    model: Annotated[Path, typer.Argument(metavar="MODEL.npz", help="From `neurocores train`.")],
    table: Annotated[Path, typer.Argument(metavar="DATA.csv", help="A row for each sample.")],
    port: Annotated[
        str, typer.Option(metavar="DEVICE", help="The serial port, or sim to simulate the board.")
    ],
    board: Annotated[
        str,
        typer.Option(
            "--board", metavar="BOARD", help="For its baud rate, and with sim for its clock."
        ),
    ] = "icebreaker",
    params: Annotated[
        str, typer.Option(metavar="'NAME=VALUE ...'", help="With sim: as for `neurocores board`.")
    ] = "",
    learn: Annotated[
        bool, typer.Option("--learn", help="Let the chip learn from the rows first.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="LEARNT.npz", help="Where --learn saves the model."),
    ] = None,
    header: Header = None,
    decimal: Decimal = None,
) -> None:
    """Stream a table through a board, check it against the integer model, and print its answers."""
    from neurocores.modelfile import load, save
    from neurocores_flow.board import simulation
    from neurocores_flow.board.board_file import find_board
    from neurocores_flow.board.design import BoardDesign
    from neurocores_flow.board.device import opened
    from neurocores_flow.board.link import Link
    from neurocores_flow.board.session import Session
    from neurocores_flow.data import rows_for
    from neurocores_flow.data.cells import counted

    if learn != (output is not None):
        raise InputError("--learn and -o LEARNT.npz go together")
    if params and port != _SIMULATED:
        raise InputError("--params is for --port sim; a real board says what it was built with")
    if output:
        check_learnt_path(output, model)
    chosen, estimator = find_board(board), load(model)
    rows = rows_for(estimator, table, with_target=learn, header=header, decimal=decimal)
    report_notes(rows.notes)
    training = _training_batch(estimator, rows) if learn else None
    report_outside(estimator, rows)
    design = BoardDesign(estimator, chosen, parse_parameters(params))
    if port == _SIMULATED:
        install(design.core.toplevel, "verilator")

    with ExitStack() as stack:
        notify = stack.enter_context(spinner())
        if port == _SIMULATED:
            cable = simulation.simulated(chosen, design.sources, design.init_files, notify)
            link = Link(stack.enter_context(cable), chosen.baud, simulation.LATENCY)
        else:
            link = Link(stack.enter_context(opened(port, chosen.baud)), chosen.baud)
        session = Session(link, notify)
        if training:
            estimator = session.learn(estimator, training)
        verdict = session.predict(estimator, estimator.samples(rows.features))

    if link.repeats:
        err.print(f"note: {counted(link.repeats, 'request')} had no good reply, and went again")
    if session.written and not learn:
        err.print(f"note: the board held another model; {counted(session.written, 'word')} loaded")
    if output:
        save(estimator, output)
        err.print(f"What the chip learnt is saved as {output}. These are its answers now.")
    print_predictions(estimator, verdict.predictions)
    who = "The simulated board" if port == _SIMULATED else "The board"
    err.print(f"{who} equals the integer model on {counted(verdict.samples, 'row')}, bit for bit.")


def _training_batch(estimator: "CoreEstimator[Any]", rows: "Rows") -> "Batch":
    from neurocores_flow.data.cells import counted, listed
    from neurocores_flow.verify.run import Verification

    job = Verification(estimator, rows, learn=True)
    if job.makes_up_targets:
        raise InputError("a table has one target and the model has several, so it cannot learn")
    if unknown := job.unknown_labels():
        count = counted(sum(unknown.values()), "row")
        report_notes(
            (f"{count} with an unknown label will not be learnt: {listed(list(unknown))}",)
        )
    batch, learning = job.batch()
    assert learning
    learning.require_learnt()
    report_notes(
        tuple(f"the core refuses {counted(n, 'row')}: {why}" for why, n in learning.refused.items())
    )
    return batch
