"""Simulation time in cycles, and the failure of a check."""

from typing import Any, NoReturn

from cocotb.simtime import get_sim_time
from cocotb.triggers import RisingEdge, Timer

PERIOD_NS = 10


class CheckError(AssertionError):
    """The RTL, or the test itself, did something wrong."""


def fail(message: str) -> NoReturn:
    raise CheckError(f"at {get_sim_time('ns'):.0f} ns: {message}")


def expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        fail(f"{what}: expected {expected}, got {actual}")


def now() -> int:
    return int(get_sim_time("ns")) // PERIOD_NS


async def wait_cycles(clk: Any, cycles: int) -> None:
    """From one rising edge to a later one, with no Python woken in between."""
    await Timer((2 * cycles - 1) * PERIOD_NS // 2, "ns")
    await RisingEdge(clk)
