# SPDX-License-Identifier: Apache-2.0
"""Fixed-point formats, and the one rounding rule that every core uses."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurocores.errors import InputError

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]


def round_shift(value: NDArray[Any], shift: int) -> Ints:
    """Divide by 2**shift and round to nearest, ties towards plus infinity."""
    return np.asarray((value + ((1 << shift) >> 1)) >> shift)


@dataclass(frozen=True)
class Format:
    """A fixed-point format: an integer code of `width` bits stands for code / 2**frac."""

    width: int
    frac: int = 0
    signed: bool = True

    @property
    def min(self) -> int:
        return -(1 << (self.width - 1)) if self.signed else 0

    @property
    def max(self) -> int:
        return (1 << (self.width - self.signed)) - 1

    def encode(self, real: ArrayLike, name: str) -> Ints:
        """Return the nearest codes. Raise InputError, citing `name`, for a value out of range."""
        values = np.asarray(real, dtype=float)
        codes = np.floor(np.ldexp(values, self.frac) + 0.5)
        outside = ~((codes >= self.min) & (codes <= self.max))
        if outside.any():
            low, high = self.decode([self.min, self.max])
            raise InputError(f"{name} is {values[outside][0]:g}; it must be {low:g} to {high:g}")
        return np.asarray(codes, dtype=np.int64)

    def code(self, real: float, name: str) -> int:
        return int(self.encode(real, name))

    def decode(self, codes: ArrayLike) -> Reals:
        return np.asarray(codes, dtype=np.float64) / 2.0**self.frac

    def saturate(self, value: NDArray[Any]) -> Ints:
        # np.clip spends longer on its checks than one update's small arrays take.
        low, high = np.int64(self.min), np.int64(self.max)
        return np.asarray(np.minimum(np.maximum(value, low), high), dtype=np.int64)

    def narrow(self, value: NDArray[Any], frac: int) -> Ints:
        """Round and saturate a value that has `frac` fraction bits."""
        return self.saturate(round_shift(value, frac - self.frac))
