# SPDX-License-Identifier: Apache-2.0
"""The integer model of the inverse DCT.

With b_k the orthonormal basis and S its sum over all k, a tail that is constant gives

    x[n] = sum over k < K of (C_k - mean) b_k[n]  +  mean S[n]

For an image, b_k and S are each the product of a row's factor and a column's.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy

from neurocores.fixed import Ints
from neurocores.resnn.build import Precision
from neurocores.resnn.compression import Compressed
from neurocores.resnn.formats import VALUE
from neurocores.resnn.transform import zigzag


@dataclass(frozen=True, eq=False)
class Axis:
    """The tables that the loader writes for a 1-D transform of N points."""

    dc: int  # sqrt(1/N)
    cosines: Ints  # sqrt(2/N) cos(pi m / 2N) for m < N: a quarter of a wave
    sums: Ints  # S[n]

    def __len__(self) -> int:
        return len(self.cosines)

    def factors(self, orders: Ints) -> Ints:
        """Return the basis values b_k[n] for each k in `orders`."""
        falling = np.concatenate([self.cosines, [0], -self.cosines[:0:-1]])
        wave = np.concatenate([falling, -falling])
        cosines = wave[np.outer(orders, 2 * np.arange(len(self)) + 1) % len(wave)]
        return np.where(orders[:, None] == 0, self.dc, cosines)


@dataclass(frozen=True, eq=False)
class Basis:
    """A separable 2-D basis. With one row, the row factors are exactly one."""

    rows: Axis
    columns: Axis
    precision: Precision

    def matrix(self, kept: int) -> Ints:
        """Return the basis values b_k[n] for k < kept."""
        row, column = (orders[:kept] for orders in zigzag(len(self.rows), len(self.columns)))
        return self._product(self.rows.factors(row), self.columns.factors(column))

    @property
    def sums(self) -> Ints:
        return self._product(self.rows.sums[None], self.columns.sums[None]).ravel()

    def _product(self, rows: Ints, columns: Ints) -> Ints:
        products = (rows[:, :, None] * columns[:, None, :]).reshape(len(rows), -1)
        return self.precision.basis_sum.narrow(products, 2 * self.precision.basis_frac)


@lru_cache(maxsize=64)
def basis(synapses: int, precision: Precision, rows: int = 1) -> Basis:
    return Basis(_axis(rows, precision), _axis(synapses // rows, precision), precision)


def _axis(size: int, precision: Precision) -> Axis:
    angles = np.pi * np.arange(size) / (2 * size)
    return Axis(
        dc=precision.cosine.code(np.sqrt(1 / size), "the DC basis"),
        cosines=precision.cosine.encode(np.sqrt(2 / size) * np.cos(angles), "a cosine"),
        sums=precision.basis_sum.encode(scipy.fft.idct(np.ones(size), norm="ortho"), "a basis sum"),
    )


@dataclass(frozen=True, eq=False)
class Coefficients:
    """The inputs of the inverse DCT, as codes."""

    codes: Ints  # [neuron, K]
    means: Ints  # [neuron]
    scale: int


def quantise(compressed: Compressed, precision: Precision) -> Coefficients:
    means = compressed.tail_means / compressed.scale
    return Coefficients(
        codes=precision.coef.encode(compressed.codes, f"with COEF_W={precision.coef_w}, a code"),
        means=precision.mean.encode(means, f"with COEF_W={precision.coef_w}, a tail mean's code"),
        scale=precision.scale.code(compressed.scale, "the coefficient scale"),
    )


def integer_restore(coefficients: Coefficients, tables: Basis) -> Ints:
    """Return the codes of the restored values [neuron, N]."""
    precision, means = tables.precision, coefficients.means[:, None]
    terms = (coefficients.codes << precision.mean_frac) - means
    total = terms @ tables.matrix(terms.shape[1]) + means * tables.sums
    points = precision.point.narrow(total, precision.mean_frac + precision.basis_frac)
    scaled = points.astype(object) * coefficients.scale  # up to 66 bits
    return VALUE.narrow(scaled, precision.point.frac + precision.scale_frac)
