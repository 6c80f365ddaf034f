"""The cases that the tests must reach. A run that leaves a bin unhit fails."""

from dataclasses import dataclass

from neurocores_tb.env import Bin, Point


@dataclass(frozen=True)
class Summed:
    """What the cover points observe: one frame, and the golden model's sum."""

    values: list[int]
    total: int


LENGTH = Point(
    "length",
    "The values in a frame",
    (
        Bin("one", lambda seen: len(seen.values) == 1),
        Bin("several", lambda seen: len(seen.values) > 1),
    ),
)

SUM = Point(
    "sum",
    "The result, beside the exact sum",
    (
        Bin("exact", lambda seen: seen.total == sum(seen.values)),
        Bin("saturated high", lambda seen: seen.total < sum(seen.values)),
        Bin("saturated low", lambda seen: seen.total > sum(seen.values)),
    ),
)
