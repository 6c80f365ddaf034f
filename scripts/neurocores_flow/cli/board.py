# SPDX-License-Identifier: Apache-2.0
"""`neurocores board`."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from neurocores.errors import InputError
from neurocores_flow.cli.console import err, out
from neurocores_flow.cli.design_options import Params
from neurocores_flow.cli.waiting import install, spinner
from neurocores_flow.sim.request import parse_parameters

_PIN_FILE = rb'"pins\.(pcf|lpf)"'  # in the manifest of a board's folder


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
    from neurocores_flow.export import default_name, write_folder

    _check_folder(output)
    chosen = find_board(name)
    design = BoardDesign(load(model), chosen, parse_parameters(params))
    build, toplevel = design.build, design.core.toplevel
    install(toplevel, "yosys", chosen.part.router[0])
    with spinner() as notify:
        bitstream = make_bitstream(design, notify)
    texts = design.sources | design.init_files | {chosen.pin_file: chosen.constraints()}
    file = default_name(model.stem) + bitstream.suffix
    files = {path: text.encode() for path, text in texts.items()} | {file: bitstream.data}
    for path in write_folder(output, files):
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


def _check_folder(output: Path) -> None:
    """Refuse now what would fail after minutes, and an export, whose files would be removed."""
    from neurocores_flow.export.folder import MANIFEST

    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is not a folder")
    manifest = output / MANIFEST
    if manifest.is_file() and not re.search(_PIN_FILE, manifest.read_bytes()):
        raise InputError(f"{output} holds an export; choose another folder")


def _word(path: Path) -> str:
    """Return a path that no command takes for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)
