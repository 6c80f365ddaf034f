# SPDX-License-Identifier: Apache-2.0
"""The thesis's method in floating point: DCT, truncation and pairing, and the way back."""

from dataclasses import dataclass
from functools import cached_property
from math import floor
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from neurocores.errors import InputError
from neurocores.fixed import Format, Ints, Reals
from neurocores.resnn.pairing import pair, unpair
from neurocores.resnn.transform import ImageShape, forward, inverse, rows_of
from neurocores.storable import Storable

THESIS_SCALE = 1 / 100

_WIDEST_CODE = Format(31)  # two of them pair into an int64


@dataclass(frozen=True, eq=False)
class Compressed(Storable):
    """The weights, or the delays, of one layer."""

    synapses: int  # N
    words: Ints  # [pair, K]; row p holds neuron 2p as x and neuron 2p + 1 as y
    tail_sums: Reals  # [neuron], the signed sum of the dropped coefficients
    scale: float = THESIS_SCALE  # what one step of a coefficient's code is worth
    rows: int = 1  # more: the N values are an image, and the coefficients in zigzag order

    def __post_init__(self) -> None:
        object.__setattr__(self, "words", np.asarray(self.words))
        object.__setattr__(self, "tail_sums", np.asarray(self.tail_sums, dtype=float))
        pairs = -(-self.neurons // 2)
        if self.words.ndim != 2 or len(self.words) != pairs or not pairs:
            raise InputError(
                f"{self.neurons} neurons need {pairs} rows of words, "
                f"but the words have shape {self.words.shape}"
            )
        if not 1 <= self.kept <= self.synapses:
            raise InputError(f"K is {self.kept}; it must be 1 to N, which is {self.synapses}")
        if self.rows < 1 or self.synapses % self.rows:
            raise InputError(f"rows is {self.rows}; it must divide N, which is {self.synapses}")

    @classmethod
    def from_codes(
        cls, synapses: int, codes: Ints, tail_sums: Reals, scale: float, rows: int = 1
    ) -> Self:
        """Pair the coefficient codes [neuron, K] into words."""
        return cls(synapses, pair_neurons(codes), tail_sums, scale, rows)

    @property
    def columns(self) -> int:
        return self.synapses // self.rows

    @property
    def neurons(self) -> int:
        return len(self.tail_sums)

    @property
    def kept(self) -> int:
        return int(self.words.shape[1])

    @cached_property
    def codes(self) -> Ints:
        """Return the kept coefficients [neuron, K], in steps of `scale`."""
        return np.stack(unpair(self.words), axis=1).reshape(-1, self.kept)[: self.neurons]

    @property
    def tail_means(self) -> Reals:
        dropped = self.synapses - self.kept
        return self.tail_sums / dropped if dropped else np.zeros(self.neurons)


def pair_neurons(codes: Ints) -> Ints:
    """Pair the rows two by two. An odd one out is paired with itself."""
    even = np.concatenate([codes, codes[-1:]]) if len(codes) % 2 else codes
    return np.asarray(pair(even[0::2], even[1::2]))


def kept_of(synapses: int, fr: float) -> int:
    """Return K, the number of coefficients kept at a reduction factor of `fr`."""
    if not 1 <= fr <= synapses:
        raise InputError(f"fr is {fr}; it must be 1 to N, which is {synapses}")
    return floor(synapses / fr)


def compress(
    values: ArrayLike, fr: float, *, scale: float = THESIS_SCALE, image: ImageShape = None
) -> Compressed:
    """Keep the first floor(N / fr) DCT coefficients of each neuron's `values` [neuron, N]."""
    vectors = np.atleast_2d(np.asarray(values, dtype=float))
    if vectors.ndim != 2 or not vectors.size:
        raise InputError(f"values must be [neuron, synapse], but have shape {vectors.shape}")
    if not np.isfinite(vectors).all():
        raise InputError("values hold NaN or infinity")
    if not scale > 0:
        raise InputError(f"scale is {scale}; it must be positive")
    synapses = vectors.shape[1]
    kept, rows = kept_of(synapses, fr), rows_of(image, synapses)
    coefficients = forward(vectors, rows)
    steps = coefficients[:, :kept] / scale
    # Ties go away from zero, as in the thesis's listing.
    codes = np.sign(steps).astype(np.int64) * _WIDEST_CODE.encode(
        abs(steps), "a coefficient's code"
    )
    return Compressed.from_codes(synapses, codes, coefficients[:, kept:].sum(axis=1), scale, rows)


def restore(compressed: Compressed) -> Reals:
    """Return the restored values [neuron, N]. Each dropped coefficient becomes the tail's mean."""
    coefficients = np.repeat(compressed.tail_means[:, None], compressed.synapses, axis=1)
    coefficients[:, : compressed.kept] = compressed.codes * compressed.scale
    return inverse(coefficients, compressed.rows)
