# SPDX-License-Identifier: Apache-2.0
"""A board in Verilator, pins to pins, behind the calls that the link makes of a serial port."""

import math
import os
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from neurocores.errors import CheckError
from neurocores_flow.board.board_file import Board
from neurocores_flow.board.design import TOP
from neurocores_flow.hdl.vhdl import VERILATOR_WAIVERS
from neurocores_flow.jobs.process import log_tail
from neurocores_flow.sim.builds import (
    VERILATOR_INTERMEDIATES,
    BuildRecipe,
    Notify,
    build_folder,
    build_once,
    quiet,
    refuse_spaces,
    write_files,
)
from neurocores_flow.tools import cache_folder, require

LATENCY = 0.001  # simulated seconds; there is no USB to wait for

_CABLE = Path(__file__).with_name("pins.cpp")
_CALL, _COUNT = struct.Struct("=4Q"), struct.Struct("=Q")


class SimulatedPort:
    """The cable to a simulated board. Its `timeout` is in simulated seconds."""

    def __init__(self, process: subprocess.Popen[bytes], board: Board, log: Path) -> None:
        self.timeout: float | None = 0.0
        self._process, self._board, self._log = process, board, log
        self._unsent = b""

    def write(self, data: bytes, /) -> int:
        self._unsent += data
        return len(data)

    def read_until(self, expected: bytes, size: int) -> bytes:
        calls, answers = self._process.stdin, self._process.stdout
        assert calls
        assert answers
        cycles = math.ceil((self.timeout or 0) * self._board.clock_hz)
        data, self._unsent = self._unsent, b""
        try:
            calls.write(_CALL.pack(len(data), cycles, ord(expected), size) + data)
            calls.flush()
            return answers.read(*_COUNT.unpack(answers.read(_COUNT.size)))
        except (BrokenPipeError, struct.error):
            raise CheckError(f"the simulation stopped; {log_tail(self._log)}") from None


@contextmanager
def simulated(
    board: Board,
    sources: Mapping[str, str],
    init_files: Mapping[str, str],
    notify: Notify = quiet,
    options: Sequence[str] = (),
) -> Iterator[SimulatedPort]:
    """Power up a design whose top has a board's pins. `options` are more of Verilator's."""
    recipe = _recipe(sources, options)
    if failure := build_once(recipe, notify).failure:
        raise CheckError(failure)
    command = [os.fspath(recipe.folder / "Vtop"), str(board.clock_hz), str(board.baud)]
    with tempfile.TemporaryDirectory() as name:
        write_files(init_files, Path(name))
        log = Path(name, "simulation.log")
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                cwd=name,
                env=recipe.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
            )
        try:
            yield SimulatedPort(process, board, log)
        finally:
            process.kill()
            with suppress(BrokenPipeError):
                process.__exit__(None, None, None)  # closes the pipes, and waits


def _recipe(sources: Mapping[str, str], options: Sequence[str]) -> BuildRecipe:
    tool, files = require("verilator"), {**sources, _CABLE.name: _CABLE.read_text()}
    command = ["verilator", "--cc", "--exe", "--build", "-j", "0", "-O3", "--assert"]
    command += ["--prefix", "Vtop", "--Mdir", ".", "--top-module", TOP]
    command += [*VERILATOR_WAIVERS, *options, *files]
    folder = build_folder(cache_folder() / "build", TOP, [tool.identity, command, files], [])
    refuse_spaces([folder])
    return BuildRecipe(folder, files, None, [command], tool.environment(), VERILATOR_INTERMEDIATES)
