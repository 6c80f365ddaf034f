# SPDX-License-Identifier: Apache-2.0
"""What a command shows while its tools are installed, and while they work."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.text import Text

from neurocores_flow.cli.console import err
from neurocores_flow.sim.builds import Notify
from neurocores_flow.tools import require
from neurocores_tb.env import Toplevel


def install(toplevel: Toplevel, *tools: str) -> None:
    """Install the named tools, and GHDL for VHDL. This prints, so call it before `spinner`."""
    for tool in tools:
        require(tool)
    if toplevel.language == "VHDL":
        require("ghdl")


@contextmanager
def spinner() -> Iterator[Notify]:
    with err.status("") as status:
        yield lambda doing: status.update(Text(doing))
