"""The cases that the tests must reach. A run that leaves a bin unhit fails."""

from dataclasses import dataclass

from neurocores.fixed import Ints
from neurocores_tb.env import Bin, Point


@dataclass(frozen=True)
class Summed:
    """What the cover points observe: one frame, and the golden model's sum."""

    values: Ints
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
        Bin("exact", lambda seen: seen.total == seen.values.sum()),
        Bin("saturated high", lambda seen: seen.total < seen.values.sum()),
        Bin("saturated low", lambda seen: seen.total > seen.values.sum()),
    ),
)
