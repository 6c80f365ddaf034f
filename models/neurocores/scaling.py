# SPDX-License-Identifier: Apache-2.0
"""Scales a table's real features to the integer codes that a core takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurocores.fixed import Ints, Reals
from neurocores.storable import Storable

_MAX_DECIMALS = 9
_ROWS_FOR_DECIMALS = 2048


def decimal_places(features: Reals) -> Ints:
    """Return the fewest decimal places that write each feature's values, or -1 for too many."""
    rows = features[:: -(-len(features) // _ROWS_FOR_DECIMALS)]
    places = np.full(features.shape[1], -1)
    with np.errstate(over="ignore", invalid="ignore"):
        for count in range(_MAX_DECIMALS, -1, -1):
            places[(rows.round(count) == rows).all(axis=0)] = count
    return places


@dataclass(frozen=True, eq=False)
class Scaling(Storable):
    """A linear map from each feature's range, `low` to `high`, to the codes `least` to `most`.

    A value outside the range saturates. A feature that was constant always gets the middle code.
    """

    low: Reals
    high: Reals
    least: int  # the minimum code; model files store it under this name
    most: int  # the maximum code

    @classmethod
    def of(cls, features: Reals, least: int, most: int) -> Self:
        return cls(features.min(axis=0), features.max(axis=0), least, most)

    @classmethod
    def standardising(cls, features: Reals, reach: int, frac: int) -> Self:
        """Give each feature a mean of 0 and a deviation of 1, as codes with `frac` fraction bits.

        Codes span ±reach. A feature that would go beyond that is shrunk until it fits.
        """
        size = np.maximum(abs(features).max(axis=0), np.finfo(float).tiny)
        unit = features / size  # so that squares neither overflow nor vanish
        mean = unit.mean(axis=0)
        radius = np.maximum(abs(unit - mean).max(axis=0), reach * unit.std(axis=0))
        varies = features.min(axis=0) < features.max(axis=0)
        with np.errstate(over="ignore"):
            ends = np.where(varies, [(mean - radius) * size, (mean + radius) * size], features[0])
        low, high = np.nan_to_num(ends)
        return cls(low, high, -(reach << frac), reach << frac)

    def codes(self, features: Reals) -> Ints:
        # Halving first keeps the widest range of doubles from overflowing.
        span = self.high / 2 - self.low / 2
        share = features.clip(self.low, self.high) / 2 - self.low / 2
        share = np.divide(share, span, out=np.full_like(share, 0.5), where=span > 0)
        return np.asarray(np.floor(share * (self.most - self.least) + 0.5) + self.least, np.int64)
