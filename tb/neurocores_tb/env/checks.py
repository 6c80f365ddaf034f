# SPDX-License-Identifier: Apache-2.0
"""How a testbench reports that the design is wrong."""

from typing import NoReturn

from cocotb.simtime import get_sim_time

from neurocores_tb.env.timeline import StageFailed, record


def fail(message: str, *, stage: str | None = None) -> NoReturn:
    """Fail the running test, with the simulation time in front of the message.

    `stage`, a key of the design's `stage_files`, takes the blame if no probe differs.
    """
    time = round(get_sim_time("ns"))
    if stage:
        record(StageFailed(time, stage, message))
    raise AssertionError(f"at {time} ns: {message}")


def expect(what: str, actual: object, expected: object, *, stage: str | None = None) -> None:
    """Fail the running test unless the two values are equal."""
    if actual != expected:
        fail(f"{what}: expected {expected}, got {actual}", stage=stage)
