# SPDX-License-Identifier: Apache-2.0
"""The only module that uses cocotb-test. It has it write a simulator's commands, and runs none."""

import os
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cocotb_test.simulator import Ghdl, Icarus, Verilator


class _Verilator(Verilator):  # type: ignore[misc]
    def build_command(self) -> list[list[str]]:
        """Leave out the flag that exposes every signal, and so keeps any from being optimised."""
        commands = super().build_command()
        return [[word for word in each if word != "--public-flat-rw"] for each in commands]


_SIMULATORS = {"icarus": Icarus, "verilator": _Verilator, "ghdl": Ghdl}


@dataclass(frozen=True)
class SimulatorCommands:
    build: list[list[str]]
    run: list[str]
    environment: dict[str, str]  # for both


def simulator_commands(
    simulator: str, environment: Mapping[str, str], **options: Any
) -> SimulatorCommands:
    """Return the commands for the tools of `environment`. `options` are cocotb-test's."""
    with _isolated(environment):
        writer = _SIMULATORS[simulator](force_compile=True, **options)
        writer.set_env()
        *build, run = writer.build_command()
    return SimulatorCommands(build, run, writer.env)


@contextmanager
def _isolated(environment: Mapping[str, str]) -> Iterator[None]:
    """cocotb-test reads this process's environment, and takes over its signals. Undo both."""
    saved = dict(os.environ)
    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    os.environ.clear()
    os.environ.update(environment)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(saved)
        for each, handler in handlers.items():
            signal.signal(each, handler)
