# SPDX-License-Identifier: Apache-2.0
"""The five surfaces of the paper's Table 1. It only names and draws them: the formulas are ours."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neurocores.fixed import Reals

SIDE = 128


@dataclass(frozen=True)
class Surface:
    neurons: int  # in Table 1
    published: float  # its mean R²
    formula: Callable[[Reals, Reals], Reals]  # of u and v, each from 0 to 1

    def heights(self, points: Reals) -> Reals:
        u, v = (points.T - 1) / (SIDE - 1)
        return self.formula(u, v)


SURFACES = {
    "plane": Surface(150, 0.9607, lambda u, v: u + v),
    "sine": Surface(200, 0.8697, lambda u, v: np.sin(np.pi * (u + v))),
    "paraboloid": Surface(250, 0.6594, lambda u, v: (2 * u - 1) ** 2 + (2 * v - 1) ** 2),
    "gaussian": Surface(
        250, 0.6954, lambda u, v: np.exp(-((u - 0.5) ** 2 + (v - 0.5) ** 2) / (2 * 0.2**2))
    ),
    "sine-cosine": Surface(300, 0.6890, lambda u, v: np.sin(2 * np.pi * u) * np.cos(2 * np.pi * v)),
}


def grid() -> Reals:
    """Return all input pairs [point, 2] from 1 to 128, with the second changing faster."""
    return np.asarray(np.indices((SIDE, SIDE)).reshape(2, -1).T + 1, dtype=np.float64)
