# SPDX-License-Identifier: Apache-2.0
"""The coverage plan of `nc_lvq`."""

from collections.abc import Callable
from dataclasses import dataclass

from neurocores.fixed import Ints
from neurocores.lvq import LvqBuild
from neurocores_tb.env import Bin, Point


@dataclass(frozen=True, eq=False)
class LvqSearch:
    build: LvqBuild
    raw: Ints  # the sample's features, before saturation
    distances: Ints

    @property
    def winner(self) -> int:
        return int(self.distances.argmin())

    @property
    def count(self) -> int:
        return len(self.distances)

    @property
    def farthest(self) -> int:
        return self.build.dimensions * ((1 << self.build.width) - 1)


@dataclass(frozen=True, eq=False)
class Update:
    margin: bool
    step: int
    directions: list[int]
    unsaturated: list[Ints]  # each moved prototype, before saturation
    limit: int  # the largest code
    slack: int | None  # d_wrong - (d_right + d_right / 4), if there are both
    repeats: bool  # it moves a prototype that the sample just before moved


def _several(build: LvqBuild) -> bool:
    return build.prototypes > 1


SEARCH = Point(
    "search",
    "The distances of a sample",
    (
        Bin("the first wins", lambda s: s.count > 1 and s.winner == 0, _several),
        Bin("the last wins", lambda s: s.count > 1 and s.winner == s.count - 1, _several),
        Bin("a tie", lambda s: (s.distances == s.distances.min()).sum() > 1, _several),
        Bin("distance zero", lambda s: s.distances.min() == 0),
        Bin("the largest distance", lambda s: s.distances.min() == s.farthest),
        Bin(
            "a feature saturates",
            lambda s: abs(s.raw).max() > 1 << (s.build.width - 1),
            lambda build: build.width < 16,
        ),
    ),
)

SIZE = Point(
    "size",
    "The sizes of the model",
    (
        Bin("one dimension", lambda s: len(s.raw) == 1),
        Bin("one prototype", lambda s: s.count == 1),
        Bin("full", lambda s: (len(s.raw), s.count) == (s.build.dimensions, s.build.prototypes)),
        Bin(
            "prototypes that LANES divides",
            lambda s: s.count % s.build.lanes == 0,
            lambda build: build.prototypes >= build.lanes,
        ),
        Bin(
            "more than LANES, with a remainder",
            lambda s: s.count > s.build.lanes and s.count % s.build.lanes,
            lambda build: build.prototypes > build.lanes > 1,
        ),
        Bin(
            "fewer dimensions than LANES",
            lambda s: len(s.raw) < s.build.lanes < s.count,
            lambda build: build.prototypes > build.lanes > 1,
        ),
    ),
)


def _update_bin(label: str, hit: Callable[[Update], object], *, prototypes: int = 1) -> Bin:
    return Bin(label, hit, lambda build: build.learn and build.prototypes >= prototypes)


def _edge(label: str, slack: int) -> Bin:
    return Bin(
        label,
        lambda seen: seen.margin and seen.slack == slack,
        lambda build: build.learn and build.prototypes > 1 and build.width > 4,
    )


UPDATE = Point(
    "update",
    "A labelled sample, with learning on",
    (
        _update_bin("LVQ1 towards", lambda seen: not seen.margin and seen.directions == [1]),
        _update_bin("LVQ1 away", lambda seen: not seen.margin and seen.directions == [-1]),
        _update_bin("margin moves two", lambda seen: seen.directions == [1, -1], prototypes=2),
        _update_bin("margin lacks a class", lambda seen: seen.margin and seen.slack is None),
        _edge("margin just missed", -1),
        _edge("margin just kept", 0),
        _update_bin("step 0", lambda seen: seen.directions and seen.step == 0),
        _update_bin("step 15", lambda seen: seen.directions and seen.step == 15),
        _update_bin("saturates high", lambda s: any(w.max() > s.limit for w in s.unsaturated)),
        _update_bin("saturates low", lambda s: any(w.min() < -s.limit - 1 for w in s.unsaturated)),
        _update_bin("the same prototype twice in a row", lambda seen: seen.repeats),
    ),
)

PLAN = (SEARCH, SIZE, UPDATE)
