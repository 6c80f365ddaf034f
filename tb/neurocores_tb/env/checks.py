# SPDX-License-Identifier: Apache-2.0
"""How a testbench reports that the design is wrong."""

from typing import NoReturn

from cocotb.simtime import get_sim_time


def fail(message: str) -> NoReturn:
    """Fail the running test, with the simulation time in front of the message."""
    raise AssertionError(f"at {get_sim_time('ns'):.0f} ns: {message}")


def expect(what: str, actual: object, expected: object) -> None:
    """Fail the running test unless the two values are equal."""
    if actual != expected:
        fail(f"{what}: expected {expected}, got {actual}")
