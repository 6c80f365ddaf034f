# SPDX-License-Identifier: Apache-2.0
"""The clock and the reset of a design, and simulation time in cycles."""

from dataclasses import dataclass
from typing import Any

from cocotb.simtime import get_sim_time
from cocotb.triggers import RisingEdge, Timer

PERIOD_NS = 10


@dataclass(frozen=True)
class Clocking:
    """The names of a design's clock and reset ports, and the level at which it is reset."""

    clock: str
    reset: str
    reset_level: int


def now() -> int:
    """Return the number of clock cycles since the simulation began."""
    return int(get_sim_time("ns")) // PERIOD_NS


async def wait_cycles(clock: Any, cycles: int) -> None:
    """Wait from one rising edge to a later one, without waking Python in between."""
    if cycles == 0:
        return
    await Timer((2 * cycles - 1) * PERIOD_NS // 2, "ns")
    await RisingEdge(clock)
