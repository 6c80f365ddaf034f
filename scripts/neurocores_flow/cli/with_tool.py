# SPDX-License-Identifier: Apache-2.0
"""`neurocores with`."""

import os
from typing import Annotated

import typer

from neurocores.errors import InputError
from neurocores_flow.tools import require

# All that follows the tool is the command's, options too.
CONTEXT_SETTINGS = {"allow_interspersed_args": False}


def with_tool(
    tool: Annotated[str, typer.Argument(help="Such as icarus, verilator, ghdl or yosys.")],
    command: Annotated[list[str], typer.Argument(help="Such as `make sim`.")],
) -> None:
    """Run a command with a tool on its PATH. The tool is installed if need be."""
    environment = require(tool).environment()
    try:
        os.execvpe(command[0], command, environment)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot run {command[0]!r}: {reason}") from None
