"""From a table's real features to the integer codes that a core takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurocores.fixed import Ints, Reals
from neurocores.storable import Storable


@dataclass(frozen=True, eq=False)
class Scaling(Storable):
    """Each feature's range, `low` to `high`, is spread evenly over the codes `least` to `most`.

    A value outside the range saturates. A feature that was constant always gets the middle code.
    """

    low: Reals
    high: Reals
    least: int
    most: int

    @classmethod
    def of(cls, features: Reals, least: int, most: int) -> Self:
        return cls(features.min(axis=0), features.max(axis=0), least, most)

    def codes(self, features: Reals) -> Ints:
        # Halving first keeps the widest range of doubles from overflowing.
        span = self.high / 2 - self.low / 2
        share = features.clip(self.low, self.high) / 2 - self.low / 2
        share = np.divide(share, span, out=np.full_like(share, 0.5), where=span > 0)
        return np.asarray(np.floor(share * (self.most - self.least) + 0.5) + self.least, np.int64)
