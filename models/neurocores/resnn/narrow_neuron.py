# SPDX-License-Identifier: Apache-2.0
"""The integer model of the Izhikevich neuron on 16-bit multipliers.

With x = (v + 62.5) / 50, y = (u + 16.25) / 100 and J = I / 100, a step of 0.5 ms is

    x' = x + x^2 - y + J
    y' = y + (a b / 4) x - (a / 2) y + (a / 2) (0.1625 - 0.625 b)

It is the same Euler step, but its three products wait for none of the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Format, Ints, round_shift
from neurocores.resnn.formats import CURRENT
from neurocores.resnn.neuron import START_U, START_V, Neuron

LEVEL = Format(16, 13)  # x, J, and y where it is multiplied
RECOVERY = Format(20, 17)  # y, whose small steps need the extra bits
SLOPE = Format(16, 18)  # the factors of x and y in a step of y
COUNT = Format(8, signed=False)  # of steps, or of spikes

CURRENT_UNIT = 100  # I, and u, for J = 1
CURRENT_PER_LEVEL = CURRENT_UNIT << (CURRENT.frac - LEVEL.frac)  # between the codes of J and I
_V_UNIT, _V_ZERO, _U_ZERO = 50, -62.5, -16.25


def _level(v: float, name: str) -> int:
    return LEVEL.code((v - _V_ZERO) / _V_UNIT, f"({name} + 62.5) / 50")


START_X = _level(START_V, "v")
START_Y = RECOVERY.code((START_U - _U_ZERO) / CURRENT_UNIT, "y")


@dataclass(frozen=True)
class NarrowCodes:
    """A neuron's settings as registers hold them. The names are those of the ports."""

    x_slope: int
    y_slope: int
    drift: int
    jump: int
    reset: int
    threshold: int
    steps: int

    @classmethod
    def of(cls, neuron: Neuron) -> Self:
        if neuron.window_start > 0 or neuron.window_stop < neuron.steps:
            raise InputError("the forward transform needs a neuron's current on at every step")
        a, b = neuron.a, neuron.b
        return cls(
            x_slope=SLOPE.code(a * b / 4, "a b / 4"),
            y_slope=SLOPE.code(-a / 2, "-a / 2"),
            drift=Format(LEVEL.width, RECOVERY.frac).code(
                a / 2 * (b * _V_ZERO - _U_ZERO) / CURRENT_UNIT, "(a / 2) (0.1625 - 0.625 b)"
            ),
            jump=LEVEL.code(neuron.d / CURRENT_UNIT, "d / 100"),
            reset=_level(neuron.c, "c"),
            threshold=_level(neuron.threshold, "threshold"),
            steps=COUNT.code(neuron.steps, "with the forward transform, steps"),
        )


def narrow_states(neuron: NarrowCodes, currents: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yield the codes of x and y at each step, for the `LEVEL` codes of constant currents."""
    extra = RECOVERY.frac - LEVEL.frac
    x, y = np.full(currents.shape, START_X), np.full(currents.shape, START_Y)
    for _ in range(neuron.steps):
        yield x, y
        spike, level = x >= neuron.threshold, y >> extra
        next_x = x + round_shift(x * x, LEVEL.frac) - level + currents
        change = neuron.x_slope * x + neuron.y_slope * level
        step = round_shift(change, SLOPE.frac - extra) + neuron.drift
        x = np.where(spike, neuron.reset, LEVEL.saturate(next_x))
        y = RECOVERY.saturate(y + np.where(spike, neuron.jump << extra, step))


def narrow_counts(neuron: NarrowCodes, currents: Ints) -> Ints:
    distinct, where = np.unique(currents, return_inverse=True)
    counts = np.zeros(len(distinct), np.int64)
    for x, _ in narrow_states(neuron, distinct):
        counts += x >= neuron.threshold
    return counts[where].reshape(currents.shape)
