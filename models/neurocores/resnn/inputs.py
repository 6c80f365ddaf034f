# SPDX-License-Identifier: Apache-2.0
"""Converts a feature's code to the time of its spike."""

from dataclasses import dataclass

import numpy as np

from neurocores.fixed import Ints
from neurocores.resnn.formats import SILENT, TIME
from neurocores.resnn.layer import MILLISECONDS
from neurocores.storable import Storable

LEVELS = 256  # the highest code of a trained network's feature


@dataclass(frozen=True)
class SpikeCode(Storable):
    """A code from `first` up spikes at origin + slope * code, in steps of 1/256 ms."""

    first: int
    origin: int
    slope: int

    def times(self, codes: Ints) -> Ints:
        return np.where(codes < self.first, SILENT, self.origin + self.slope * codes)


# A share x of a feature's range spikes 8 x ms before the read time, on the kernel's rising side.
# So its strength grows from zero with x, and the lowest value can be silent with no jump.
STRENGTHS = SpikeCode(1, TIME.code(MILLISECONDS.read_time, "the read time"), -8)

TIMES = SpikeCode(0, 0, 1)  # the code is the time itself, and a negative one is silent
