# SPDX-License-Identifier: Apache-2.0
"""The orthonormal DCT-II of vectors that may be images, with its coefficients in zigzag order.

A vector of N values is `rows` rows, one after another. One row gives the 1-D transform.
"""

import numpy as np
import scipy  # it loads a submodule on first use

from neurocores.fixed import Ints, Reals
from neurocores.images import image_sizes

ImageShape = str | tuple[int, int] | None
"""Rows and columns, as `"28x28"` or `(28, 28)`. None is one row."""


def rows_of(image: ImageShape, size: int) -> int:
    """Return the rows of an image, which must have `size` pixels."""
    return 1 if image is None else image_sizes(image, size)[0]


def zigzag(rows: int, columns: int) -> tuple[Ints, Ints]:
    """Return each coefficient's row and column in JPEG's zigzag order."""
    row, column = np.divmod(np.arange(rows * columns), columns)
    diagonal = row + column
    order = np.lexsort((np.where(diagonal % 2, row, column), diagonal))
    return row[order], column[order]


def forward(values: Reals, rows: int) -> Reals:
    """Transform values [vector, N] to their coefficients [vector, N]."""
    images = values.reshape(len(values), rows, -1)
    row, column = zigzag(*images.shape[1:])
    return np.asarray(scipy.fft.dctn(images, axes=(1, 2), norm="ortho")[:, row, column])


def inverse(coefficients: Reals, rows: int) -> Reals:
    spectra = np.zeros(coefficients.shape).reshape(len(coefficients), rows, -1)
    row, column = zigzag(*spectra.shape[1:])
    spectra[:, row, column] = coefficients
    return np.asarray(
        scipy.fft.idctn(spectra, axes=(1, 2), norm="ortho").reshape(coefficients.shape)
    )
