# SPDX-License-Identifier: Apache-2.0
"""The optimiser of the trainers that run in floating point."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_MOMENTA = (0.9, 0.99)


class Adam:
    """Adam with decoupled weight decay, for one array of parameters, which it changes in place."""

    def __init__(self, values: Floats, decay: float) -> None:
        self.values, self.decay, self.steps = values, decay, 0
        self.mean, self.square = np.zeros_like(values), np.zeros_like(values)

    def step(self, gradient: Floats, rate: float) -> None:
        self.steps += 1
        first, second = _MOMENTA
        self.mean += (1 - first) * (gradient - self.mean)
        self.square += (1 - second) * (gradient**2 - self.square)
        size = rate * (1 - second**self.steps) ** 0.5 / (1 - first**self.steps)
        self.values *= 1 - rate * self.decay
        self.values -= size * self.mean / (np.sqrt(self.square) + 1e-8)


def cosine_rate(peak: float, step: int, steps: int) -> float:
    """Return the learning rate of step `step`, from 0: it falls from `peak` as half a cosine."""
    return peak * float(1 + np.cos(np.pi * step / steps)) / 2
