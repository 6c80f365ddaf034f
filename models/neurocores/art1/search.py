# SPDX-License-Identifier: Apache-2.0
"""The integer arithmetic of ART-1: overlap, vigilance, choice and match tracking."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals

Bits = NDArray[np.bool_]
Packed = NDArray[np.uint64]
"""Bits packed 64 per element along the last axis."""

NO_CATEGORY = 0xFFFF
VIGILANCE_FRAC = 16
FULL_VIGILANCE = 1 << VIGILANCE_FRAC
CHOICE_BIAS = 1  # L - 1


class Outcome(IntEnum):
    """What the core did with a sample. It is the second byte of a result."""

    MATCHED = 0
    NEW = 1  # the sample became the template of a new category
    NONE = 2  # no category, and none was asked for or could have helped
    FULL = 3  # no category: the sample needed a new one, and none is left


def vigilance_code(vigilance: float) -> int:
    """Return the vigilance register's value, rounded down so that a match of 4/5 passes 0.8."""
    if not 0 <= vigilance <= 1:
        raise InputError(f"vigilance is {vigilance!r}; it must be a number from 0 to 1")
    return math.floor(vigilance * FULL_VIGILANCE)


def packed(bits: Bits) -> Packed:
    octets = np.packbits(bits, axis=-1)
    words = np.zeros((*bits.shape[:-1], -(-bits.shape[-1] // 64)), np.uint64)
    words.view(np.uint8)[..., : octets.shape[-1]] = octets
    return words


def count_ones(words: Packed) -> Ints:
    return np.asarray(np.bitwise_count(words).sum(axis=-1, dtype=np.uint16), np.int64)


def min_overlap(ones: ArrayLike, vigilance: int) -> Ints:
    """Return the overlap that a template needs to pass vigilance; always at least 1."""
    return np.asarray(np.maximum(-((-np.asarray(ones) * vigilance) >> VIGILANCE_FRAC), 1))


def choice_values(overlaps: Ints, sizes: Ints, min_shared: ArrayLike) -> Reals:
    """Return each template's choice value along the last axis, or -1 if it fails vigilance.

    The quotients order exactly as the core's cross-products do: equal fractions round to the same
    double, and unequal ones with denominators under 2**12 differ by more than 2**-24.
    """
    return np.where(
        overlaps >= np.asarray(min_shared)[..., None], overlaps / (CHOICE_BIAS + sizes), -1
    )


def choose(overlaps: Ints, sizes: Ints, min_shared: ArrayLike) -> Ints:
    """Return the best template that passes vigilance (lowest index on a tie), or NO_CATEGORY."""
    if not len(sizes):
        return np.full(overlaps.shape[:-1], NO_CATEGORY)
    values = choice_values(overlaps, sizes, min_shared)
    return np.where(values.max(axis=-1) < 0, NO_CATEGORY, values.argmax(axis=-1))


@dataclass(frozen=True, eq=False)
class Search:
    """The intermediate values and the outcome of one sample's search."""

    update: bool  # the sample may change a template
    ones: int
    overlaps: Ints
    sizes: Ints
    min_shared: int  # the overlap required in the last pass
    pass_overlaps: tuple[int, ...]  # the overlap required in each pass that the core makes
    category: int
    outcome: Outcome

    @property
    def passes(self) -> int:
        return len(self.pass_overlaps)

    @property
    def writes(self) -> bool:
        return self.update and self.category != NO_CATEGORY

    @property
    def overlap(self) -> int:
        if self.outcome == Outcome.MATCHED:
            return int(self.overlaps[self.category])
        return self.ones if self.outcome == Outcome.NEW else 0
