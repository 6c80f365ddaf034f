"""The integer model of the inverse DCT.

With b_k the orthonormal basis and S its sum over all k, a tail that is constant gives

    x[n] = sum over k < K of (C_k - mean) b_k[n]  +  mean S[n]
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.fft import idct

from neurocores.fixed import Ints
from neurocores.resnn.build import Precision
from neurocores.resnn.compression import Compressed
from neurocores.resnn.formats import VALUE


@dataclass(frozen=True, eq=False)
class Basis:
    """The tables that the loader writes for one N."""

    dc: int  # sqrt(1/N)
    cosines: Ints  # sqrt(2/N) cos(pi m / 2N) for m < N: a quarter of a wave
    sums: Ints  # S[n]

    def matrix(self, kept: int) -> Ints:
        """b_k[n] for k < kept."""
        size = len(self.cosines)
        falling = np.concatenate([self.cosines, [0], -self.cosines[:0:-1]])
        wave = np.concatenate([falling, -falling])
        rows = wave[np.outer(np.arange(kept), 2 * np.arange(size) + 1) % len(wave)]
        rows[0] = self.dc
        return np.asarray(rows)


@lru_cache(maxsize=64)
def basis(synapses: int, precision: Precision) -> Basis:
    angles = np.pi * np.arange(synapses) / (2 * synapses)
    return Basis(
        dc=precision.cosine.code(np.sqrt(1 / synapses), "the DC basis"),
        cosines=precision.cosine.encode(np.sqrt(2 / synapses) * np.cos(angles), "a cosine"),
        sums=precision.basis_sum.encode(idct(np.ones(synapses), norm="ortho"), "a basis sum"),
    )


@dataclass(frozen=True, eq=False)
class Coefficients:
    """What the inverse DCT takes, as codes."""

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


def integer_restore(coefficients: Coefficients, tables: Basis, precision: Precision) -> Ints:
    """The codes of the restored values [neuron, N]."""
    means = coefficients.means[:, None]
    terms = (coefficients.codes << precision.mean_frac) - means
    total = terms @ tables.matrix(terms.shape[1]) + means * tables.sums
    points = precision.point.narrow(total, precision.mean_frac + precision.basis_frac)
    scaled = points.astype(object) * coefficients.scale  # up to 66 bits
    return VALUE.narrow(scaled, precision.point.frac + precision.scale_frac)
