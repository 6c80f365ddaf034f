# SPDX-License-Identifier: Apache-2.0
"""The cover points that every core has, for its shell."""

from dataclasses import dataclass

from neurocores.build import CoreBuild
from neurocores_tb.env import PACING, Bin, Point, labelled


@dataclass(frozen=True)
class Framing:
    surplus: int  # beats more than a right frame has
    after_bad: bool


def wraps_soon(build: CoreBuild) -> bool:
    """Return whether the counters are narrow enough for a test to make them wrap."""
    return build.counter_w <= 5


FRAMING = Point(
    "framing",
    "The length of a frame, in beats",
    (
        Bin("right", lambda frame: frame.surplus == 0),
        Bin("one short", lambda frame: frame.surplus == -1, lambda build: build.sample_beats > 1),
        Bin("far short", lambda frame: frame.surplus < -1, lambda build: build.sample_beats > 2),
        Bin("one long", lambda frame: frame.surplus == 1),
        Bin("far long", lambda frame: frame.surplus > 1),
        Bin("right after a bad one", lambda frame: frame.surplus == 0 and frame.after_bad),
    ),
)

BUS = Point(
    "bus",
    "Accesses whose answer and effect were checked",
    labelled(
        "reset value",
        "read-only",
        "unmapped",
        "part of a word",
        "memory read back",
        "refused while busy",
        "racing a sample",
        "reload under hold",
        "init file",
    ),
)

COUNTERS = Point(
    "counters",
    "The smallest of the shell's three counts, when they were checked",
    (
        Bin("within its width", lambda wraps: not wraps),
        Bin("wrapped", lambda wraps: wraps, wraps_soon),
    ),
)

MODEL = Point("model", "What the core held", labelled("none that fits"))

CORE_PLAN = (PACING, FRAMING, BUS, COUNTERS, MODEL)
