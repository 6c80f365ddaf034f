# SPDX-License-Identifier: Apache-2.0
"""The cover points of the streams, which the scoreboard samples for every design."""

from dataclasses import dataclass

from neurocores_tb.env.coverage import Bin, Point
from neurocores_tb.env.monitor import Transfer


@dataclass(frozen=True)
class Exchange:
    """A sample and its result, as the monitors saw them."""

    sample: Transfer
    result: Transfer
    queued: int  # samples on offer or inside when the result left
    after_reset: bool  # the first since a reset that cut other samples off


HANDSHAKE = Point(
    "handshake",
    "How a checked sample and its result crossed the ports",
    (
        Bin("no stall", lambda seen: not seen.sample.waits and not seen.result.waits),
        Bin("sample held back", lambda seen: seen.sample.waits),
        Bin("result held back", lambda seen: seen.result.waits),
        Bin("more samples queued", lambda seen: seen.queued),
        Bin("first after a reset", lambda seen: seen.after_reset),
    ),
)

PACING = Point(
    "pacing",
    "Idle cycles within a frame",
    (
        Bin("none", lambda seen: not seen.sample.pauses),
        Bin("some", lambda seen: seen.sample.pauses),
    ),
)

STREAM_PLAN = (HANDSHAKE,)
