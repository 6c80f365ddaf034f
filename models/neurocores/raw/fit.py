# SPDX-License-Identifier: Apache-2.0
"""Finds the entry that gives a feature's levels for every raw value, and proves that it does.

`Scaling.codes` works in doubles, so it rounds an exact tie either way, and no line need follow it.
The entry's line sends all ties one way, and lists the raw values that go the other.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.raw.entry import LIMB_W, MAX_FRACTIONS, RAW, Entry, Kind, Line
from neurocores.scaling import Scaling

MARGIN = Fraction(1, 4)  # of the trained range's width; a value further out is flagged

_EXACT = 1 << 53  # doubles hold every integer up to here
_NOISE = 2.0**-48  # bounds the error of a line that is worked out in doubles, for each level


def table_values(raw: Ints, step: Fraction) -> Reals:
    """Return the double nearest to each raw value times the step, as its decimals would parse."""
    if step.numerator << RAW.width <= _EXACT and step.denominator <= _EXACT:
        return np.asarray(raw * step.numerator / step.denominator)
    return np.asarray(raw.astype(object) * step.numerator / step.denominator, np.float64)


@dataclass(frozen=True)
class Range:
    """A feature's trained range, the levels that it is spread over, and the step of its column."""

    low: float
    high: float
    top: int
    step: Fraction = Fraction(1)

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        """Return the ends in raw units."""
        return Fraction(self.low) / self.step, Fraction(self.high) / self.step

    def level(self, value: float) -> int:
        return int(self._levels(np.array([value]))[0])

    def entry(self, fill: int) -> Entry:
        """Return the shortest exact entry. The range must hold two raw values, or be constant."""
        start, end = self.ends
        if start == end:
            nearest = min(max(round(start), RAW.min), RAW.max)
            return Entry(Kind.CONSTANT, nearest, 0, Line(0, fill), fill)
        margin = (end - start) * MARGIN
        base, last = max(ceil(start - margin), RAW.min), min(floor(end + margin), RAW.max)
        gain = self.top / (end - start)
        places = self._places(start - base, gain, last - base)
        # The ends of the 32 bits stand for all that lies outside the entry's range.
        beyond = [each for each in (base - 1, last + 1) if RAW.min <= each <= RAW.max]
        raw = np.unique(np.concatenate([base + places, beyond, [RAW.min, RAW.max]]).astype(int))
        wanted = self._levels(table_values(raw, self.step))
        inner = wanted[(raw >= base) & (raw <= last)]
        for line in self._lines(places, inner, gain):
            entry = Entry(Kind.NUMBER, base, last - base, line, fill)
            if wrong := (raw - base)[entry.levels(raw, self.top)[0] != wanted].tolist():
                entry = replace(entry, line=replace(line, exceptions=tuple(wrong)))
            if self._is_exact(entry, raw, wanted):
                return entry
        raise InputError("no line in fixed point follows its codes")

    def _levels(self, values: Reals) -> Ints:
        return Scaling(np.array(self.low), np.array(self.high), 0, self.top).codes(values)

    def _places(self, start: Fraction, gain: Fraction, width: int) -> Ints:
        """Return the ends of the entry's range, and the places around each change of level."""
        if width <= 4 * self.top:
            return np.arange(width + 1)
        changes = float(start) + (np.arange(self.top) + 0.5) / float(gain)
        near = np.rint(changes).astype(int)[:, None] + np.arange(-1, 2)
        return np.unique(np.append(near, [0, width]).clip(0, width))

    def _lines(self, places: Ints, wanted: Ints, slope: Fraction) -> Iterator[Line]:
        """Yield a line of each precision, pushed up or down, from the one of fewest words on."""
        noise, options = self.top * _NOISE, []
        floors, ceilings = wanted > 0, wanted < self.top  # the others may saturate
        for fractions in range(MAX_FRACTIONS + 1):
            unit = 1 << (LIMB_W * fractions)
            gain, guard = round(slope * unit), floor(Fraction(noise) * unit)
            excess = places * (gain / unit) - wanted
            lowest = int(np.where(floors, excess, np.inf).argmin())
            highest = int(np.where(ceilings, excess, -np.inf).argmax())
            spread = float(excess[highest] - excess[lowest])
            if spread > 2:
                continue  # some place would be two levels out
            raised = int(wanted[lowest]) * unit - int(places[lowest]) * gain + guard
            lowered = (int(wanted[highest]) + 1) * unit - 1 - int(places[highest]) * gain - guard
            over = ceilings & (excess >= excess[lowest] + 1 - noise)
            under = floors & (excess <= excess[highest] - 1 + noise)
            for offset, correction, wrong in ((raised, -1, over), (lowered, 1, under)):
                words = fractions + int(wrong.sum()) + bool(wrong.any())
                options.append((words, Line(gain, offset, fractions, (), correction)))
            if options and min(words for words, _ in options) <= fractions and fractions > 1:
                break  # more limbs would only be longer
        yield from (line for _, line in sorted(options, key=lambda each: each[0]) if line.fits)

    def _is_exact(self, entry: Entry, raw: Ints, wanted: Ints) -> bool:
        """Return whether the entry is right for all raw values, and not only for these.

        Neither the codes nor the line ever fall. So both are flat across a gap between two
        values that have the same level and are no exceptions.
        """
        listed = np.isin(raw - entry.base, entry.line.exceptions)
        flat = (wanted[:-1] == wanted[1:]) & ~listed[:-1] & ~listed[1:]
        is_right = (entry.levels(raw, self.top)[0] == wanted).all()
        return bool(is_right and (flat | (np.diff(raw) == 1)).all())
