# SPDX-License-Identifier: Apache-2.0
"""An entry of the scaler's table, which takes a raw value to one feature's level.

A level is a code less the lowest code, so it runs from 0 to `top`.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from neurocores.fixed import Format, Ints
from neurocores.registers import WORD_MASK

RAW = Format(32)
MISSING = RAW.min  # the raw value that stands for none

LIMB_W = 16
LIMB_MASK = (1 << LIMB_W) - 1
MAX_FRACTIONS = 5  # limbs after the point


class Kind(IntEnum):
    """What an entry does with a value outside its range, and whether it shares that value."""

    NUMBER = 0  # saturates, and flags it
    CONSTANT = 1  # gives the fill, and flags it
    LAST_CATEGORY = 2  # gives the fill
    CATEGORY = 3  # gives the fill; the next entry takes the same raw value


@dataclass(frozen=True)
class Line:
    """A line in fixed point, rounded down, with the places at which it is one level out."""

    gain: int
    offset: int
    fractions: int = 0  # limbs after the point, in both
    exceptions: tuple[int, ...] = ()
    correction: int = -1  # what an exception adds: 1 or -1

    @property
    def fits(self) -> bool:
        """Return whether the gain and the offset need only one limb before the point."""
        limit = 1 << (LIMB_W * (self.fractions + 1))
        return 0 <= self.gain < limit and -limit <= self.offset < limit

    @property
    def limbs(self) -> list[tuple[int, int]]:
        """Return the limbs of the gain and the offset, lowest first, without the offset's sign."""
        shifts = range(0, LIMB_W * (self.fractions + 1), LIMB_W)
        return [((self.gain >> at) & LIMB_MASK, (self.offset >> at) & LIMB_MASK) for at in shifts]

    def levels(self, places: Ints) -> Ints:
        """Return the unsaturated levels. The sum is made by limbs, so that it fits 64 bits."""
        total = np.zeros_like(places)
        for gain, offset in self.limbs:
            total = (total >> LIMB_W) + places * gain + offset
        if self.offset < 0:
            total -= 1 << LIMB_W
        if self.exceptions:
            total += self.correction * np.isin(places, self.exceptions)
        return total


@dataclass(frozen=True)
class Entry:
    """One feature's map. Its line runs over the raw values from `base` to `base + width`."""

    kind: Kind
    base: int
    width: int
    line: Line
    fill: int  # the level of a missing value

    def levels(self, raw: Ints, top: int) -> tuple[Ints, NDArray[np.bool_]]:
        """Return the level of each raw value, and whether the value is flagged."""
        places = raw - self.base
        outside = (places < 0) | (places > self.width)
        inner = self.line.levels(places.clip(0, self.width)).clip(0, top)
        outer = np.where(places < 0, 0, top) if self.kind == Kind.NUMBER else self.fill
        return np.where(outside, outer, inner), outside & (self.kind <= Kind.CONSTANT)

    @property
    def words(self) -> list[int]:
        """Return the entry as the table holds it."""
        line = self.line
        control = self.fill | (line.fractions << 20) | (self.kind << 24)
        control |= ((line.offset < 0) << 28) | (bool(line.exceptions) << 29)
        control |= (line.correction > 0) << 30
        limbs = [gain | (offset << LIMB_W) for gain, offset in line.limbs]
        exceptions = [len(line.exceptions), *line.exceptions] if line.exceptions else []
        return [control, self.base & WORD_MASK, self.width, *limbs, *exceptions]
