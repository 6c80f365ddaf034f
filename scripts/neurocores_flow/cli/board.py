# SPDX-License-Identifier: Apache-2.0
"""`neurocores board`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from neurocores_flow.cli.console import err, out
from neurocores_flow.cli.design_options import Params
from neurocores_flow.cli.waiting import install, spinner
from neurocores_flow.sim.request import parse_parameters


def board(
    model: Annotated[Path, typer.Argument(metavar="MODEL.npz", help="From `neurocores train`.")],
    name: Annotated[
        str, typer.Option("--board", metavar="BOARD", help="icebreaker, ulx3s, or a .toml file.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder.")],
    params: Params = "",
) -> None:
    """Build a bitstream that holds the model, and talks to `neurocores run` over a UART."""
    from neurocores.modelfile import load
    from neurocores_flow.board.bitstream import make_bitstream
    from neurocores_flow.board.board_file import find_board
    from neurocores_flow.board.design import BoardDesign
    from neurocores_flow.export import default_name
    from neurocores_flow.export.folder import read_manifest, write_folder

    read_manifest(output, "board")  # refuse now what would fail after minutes
    chosen = find_board(name)
    design = BoardDesign(load(model), chosen, parse_parameters(params))
    build, toplevel = design.build, design.core.toplevel
    install(toplevel, "yosys", chosen.part.router[0])
    with spinner() as notify:
        bitstream = make_bitstream(design, notify)
    texts = design.sources | design.init_files | {chosen.pin_file: chosen.constraints()}
    file = default_name(model.stem) + bitstream.suffix
    files = {path: text.encode() for path, text in texts.items()} | {file: bitstream.data}
    for path in write_folder(output, files, "board"):
        err.print(f"kept {path}: it is no longer part of the design, but has been changed")

    result, fmax = bitstream.result, bitstream.timing.fmax_mhz
    out.print(f"{toplevel.name} and its link on {result.part.title}", style="bold")
    out.print(build.text(), style="dim")
    for title, used, capacity in result.shares():
        if capacity:
            out.print(f"  {title:<12}{used:>7,} of {capacity:>7,} {used / capacity:5.0%}")
    out.print(f"  Fmax        {fmax:.1f} MHz, for a clock of {chosen.clock_mhz:g}")
    out.print(f"Wrote {output / file}. To flash it, and to run a table through it:")
    out.print(f"  {shlex.join([*chosen.flash, _word(output / file)])}")
    run = ["neurocores", "run", _word(model), "DATA.csv", f"--board={name}", "--port", "DEVICE"]
    out.print(f"  {shlex.join(run)}")


def _word(path: Path) -> str:
    """Return a path that no command takes for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)
