# SPDX-License-Identifier: Apache-2.0
"""The coverage plan of `nc_art1`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neurocores.art1 import Art1Build, Art1Model, Outcome
from neurocores.art1.build import LABEL_BITS
from neurocores.art1.search import FULL_VIGILANCE, Bits, Search, choice_values, min_overlap
from neurocores.fixed import Ints, Reals
from neurocores_tb.env import Bin, Point, labelled


@dataclass(frozen=True, eq=False)
class Seen:
    build: Art1Build
    model: Art1Model  # as the sample found it
    pattern: Bits
    search: Search

    @property
    def matched(self) -> bool:
        return self.search.outcome == Outcome.MATCHED

    @property
    def new(self) -> bool:
        return self.search.outcome == Outcome.NEW

    @property
    def full(self) -> bool:
        return self.search.outcome == Outcome.FULL

    @property
    def vigilant(self) -> bool:
        return self.search.min_shared > 0

    @property
    def mapping(self) -> bool:
        """Return whether this is an ARTMAP training sample."""
        return self.model.supervised and self.search.update

    @cached_property
    def values(self) -> Reals:
        return choice_values(self.search.overlaps, self.search.sizes, self.search.min_shared)

    @cached_property
    def tied(self) -> Ints:
        """Return the categories that tied with the winner, and lost on their index."""
        if not self.matched:
            return np.zeros(0, np.int64)
        return np.flatnonzero(self.values == self.values.max())[1:]

    @property
    def closest(self) -> bool:
        """Return whether the choice values n/(n + 1) and (n - 1)/n both occur, for the max n."""
        n = self.build.inputs
        return self.matched and {n / (n + 1), (n - 1) / n} <= set(self.values)

    @property
    def passed_over(self) -> bool:
        everyone = choice_values(self.search.overlaps, self.search.sizes, 0)
        return self.matched and self.search.passes == 1 and everyone.max() > self.values.max()

    @property
    def winner_size(self) -> int:
        return int(self.search.sizes[self.search.category])

    @property
    def row_bits(self) -> int:
        return LABEL_BITS + self.model.inputs


def holds(inputs: int = 1, categories: int = 1) -> Callable[[Art1Build], bool]:
    return lambda build: build.inputs >= inputs and build.categories >= categories


def _groups(build: Art1Build) -> bool:
    return build.groups > 1


PATTERN = Point(
    "pattern",
    "The sample, and its extremes against a template",
    (
        Bin("all zero", lambda s: s.search.ones == 0 and s.search.update),
        Bin(
            "all zero, complement-coded",
            lambda s: s.search.ones and not any(s.pattern),
            lambda build: bool(build.complement),
        ),
        Bin("all one", lambda s: s.pattern.all()),
        Bin(
            "the largest distance",
            lambda s: s.search.ones == s.build.inputs and 0 in s.search.overlaps,
        ),
        Bin(
            "both counts at their maximum",
            lambda s: (
                s.search.overlap == s.build.inputs
                and s.matched
                and s.winner_size == s.build.inputs * (1 + s.build.complement)
            ),
        ),
    ),
)

WINNER = Point(
    "winner",
    "The template that is chosen",
    (
        Bin("first index", lambda s: s.matched and s.search.category == 0),
        Bin("last index", lambda s: s.matched and s.search.category == s.build.categories - 1),
        Bin(
            "tie in one group",
            lambda s: s.search.category // s.build.lanes in s.tied // s.build.lanes,
            lambda build: min(build.lanes, build.categories) > 1,
        ),
        Bin(
            "tie across groups",
            lambda s: any(s.tied // s.build.lanes != s.search.category // s.build.lanes),
            _groups,
        ),
        Bin(
            "tie with different overlaps",
            lambda s: any(s.search.overlaps[s.tied] != s.search.overlap),
            holds(3, 2),
        ),
        Bin("the closest of values", lambda s: s.closest, holds(2, 2)),
        Bin("a better one fails vigilance", lambda s: s.passed_over, holds(4, 2)),
    ),
)

VIGILANCE = Point(
    "vigilance",
    "The vigilance, in searches that applied it",
    (
        Bin("0", lambda s: s.vigilant and s.model.vigilance == 0),
        Bin("1", lambda s: s.vigilant and s.model.vigilance == FULL_VIGILANCE),
        Bin(
            "a match exactly at it",
            lambda s: (
                s.vigilant
                and s.matched
                and s.search.overlap * FULL_VIGILANCE == s.model.vigilance * s.search.ones
            ),
        ),
        Bin(
            "a match one bit short",
            lambda s: (
                s.search.ones and not s.matched and s.search.min_shared - 1 in s.search.overlaps
            ),
        ),
    ),
)

OUTCOME = Point(
    "outcome",
    "What the sample did",
    (
        Bin("matched, frozen", lambda s: s.matched and not s.search.update),
        Bin("no category, frozen", lambda s: not s.matched and not s.search.update),
        Bin(
            "template shrinks",
            lambda s: s.matched and s.search.update and s.search.overlap < s.winner_size,
            holds(2),
        ),
        Bin(
            "template stays",
            lambda s: s.matched and s.search.update and s.search.overlap == s.winner_size,
        ),
        Bin("first category made", lambda s: s.new and not s.model.committed),
        Bin("last category made", lambda s: s.new and s.model.committed == s.build.categories - 1),
        Bin("the build is full", lambda s: s.full and s.model.committed == s.build.categories),
        Bin(
            "full at a lower limit",
            lambda s: s.full and s.model.committed < s.build.categories,
            holds(1, 2),
        ),
    ),
)

ARTMAP = Point(
    "artmap",
    "With `mode.supervised`",
    (
        Bin("right label at once", lambda s: s.mapping and s.matched and s.search.passes == 1),
        Bin("right label after a reset", lambda s: s.matched and s.search.passes > 1, holds(4, 2)),
        Bin("new category after a reset", lambda s: s.new and s.search.passes > 1, holds(4, 3)),
        Bin("several resets", lambda s: s.search.passes > 2, holds(4, 2)),
        Bin("wrong label on a perfect match", lambda s: s.search.min_shared > s.search.ones > 0),
        Bin("no label while learning", lambda s: s.model.learning and not s.search.update),
        Bin(
            "prediction below vigilance",
            lambda s: (
                s.matched and s.search.overlap < min_overlap(s.search.ones, s.model.vigilance)
            ),
        ),
    ),
)

SIZES = Point(
    "sizes",
    "The sizes of the model",
    (
        Bin("one input", lambda s: s.model.inputs == 1),
        Bin("every input", lambda s: s.model.inputs == s.build.inputs),
        Bin("one category", lambda s: s.model.categories == 1),
        Bin("no template yet", lambda s: s.model.committed == 0),
        Bin(
            "LANES does not divide the templates",
            lambda s: s.model.committed % s.build.lanes,
            lambda build: build.lanes > 1,
        ),
        Bin(
            "LANES divides them",
            lambda s: s.model.committed and s.model.committed % s.build.lanes == 0,
            lambda build: build.categories >= build.lanes,
        ),
        Bin("several groups", lambda s: s.model.committed > s.build.lanes, _groups),
        Bin(
            "a row ends with its slice",
            lambda s: s.row_bits % s.build.slice_w == 0,
            lambda build: LABEL_BITS + build.inputs >= build.slice_w,
        ),
        Bin(
            "one bit in the last slice",
            lambda s: s.row_bits % s.build.slice_w == 1,
            lambda build: build.slices > 1,
        ),
    ),
)

LEARNT = Point(
    "learnt",
    "Templates read back after back-to-back updates",
    (*labelled("on one template"), Bin("from real rows", "from real rows".__eq__, holds(4))),
)

POINTS = (PATTERN, WINNER, VIGILANCE, OUTCOME, ARTMAP, SIZES)  # each observes a `Seen`
# Without learning, only the common tests and `LearningLeftOut` run.
PLAN = tuple(each.only_if(lambda build: build.learn) for each in (*POINTS, LEARNT))
