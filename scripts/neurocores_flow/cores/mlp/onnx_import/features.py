# SPDX-License-Identifier: Apache-2.0
"""What a graph does to its features before the first layer, apart from scaling them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.mlp.dense import no_limits


@dataclass(frozen=True, eq=False)
class Features:
    """A selection of the graph's inputs. Limits and fills are in the inputs' own units."""

    inputs: int
    columns: Ints  # the input that each value is
    limits: Reals  # [low or high, value], at which it is clipped
    fills: Reals  # what stands for a missing value; NaN if nothing does

    @classmethod
    def of(cls, inputs: int) -> Self:
        return cls(inputs, np.arange(inputs), no_limits(inputs), np.full(inputs, np.nan))

    @classmethod
    def joined(cls, parts: Sequence["Features"]) -> Self:
        return cls(
            parts[0].inputs,
            np.hstack([each.columns for each in parts]),
            np.hstack([each.limits for each in parts]),
            np.hstack([each.fills for each in parts]),
        )

    def selected(self, at: Ints) -> "Features":
        return Features(self.inputs, self.columns[at], self.limits[:, at], self.fills[at])

    def by_input(self) -> "Features":
        """Return one value for each input, in order. An unused input may be missing."""
        limits, fills = no_limits(self.inputs), np.full(self.inputs, np.nan)
        if not np.isnan(self.fills).all():
            fills[:] = 0
        limits[:, self.columns], fills[self.columns] = self.limits, self.fills
        whole = Features(self.inputs, np.arange(self.inputs), limits, fills)
        again = whole.selected(self.columns)
        if not (
            np.allclose(again.limits, self.limits, atol=0)
            and np.allclose(again.fills, self.fills, atol=0, equal_nan=True)
        ):
            raise InputError("it clips or imputes one column in two different ways")
        return whole
