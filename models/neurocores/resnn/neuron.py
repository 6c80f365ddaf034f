# SPDX-License-Identifier: Apache-2.0
"""The Izhikevich neuron: its settings, the reference and the integer model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.resnn.formats import CONSTANT, CURRENT, GAIN, STATE, STEP
from neurocores.storable import Storable

STEP_MS = 0.5
START_V = -70.0
START_U = -14.0

_NEURONS_AT_A_TIME = 8192  # so that their states stay in the processor's cache
_STATE_RANGE = np.int64(STATE.min), np.int64(STATE.max)  # numpy is slow to clip to Python's ints
_SMALL_A = 1 << 29  # b v - u is under 2**33 in size, so its product with less than this fits


@dataclass(frozen=True)
class NeuronCodes:
    """A neuron's settings as registers hold them. The names are those of the ports."""

    a: int
    b: int
    c: int
    d: int
    threshold: int
    window_start: int
    window_stop: int
    steps: int


@dataclass(frozen=True)
class Neuron(Storable):
    """An Izhikevich neuron. The default is the thesis's regular-spiking one, run for 500 ms."""

    a: float = 0.02
    b: float = 0.2
    c: float = -65.0
    d: float = 8.0
    threshold: float = 35.0
    window_start: int = 100  # the first step with the current on
    window_stop: int = 899  # the first step with it off again
    steps: int = 1000

    def __post_init__(self) -> None:
        if self.steps < 1:
            raise InputError(f"steps is {self.steps}; it must be at least 1")

    def codes(self) -> NeuronCodes:
        return NeuronCodes(
            a=CONSTANT.code(self.a, "a"),
            b=CONSTANT.code(self.b, "b"),
            c=STATE.code(self.c, "c"),
            d=STATE.code(self.d, "d"),
            threshold=STATE.code(self.threshold, "threshold"),
            window_start=STEP.code(self.window_start, "window_start"),
            window_stop=STEP.code(self.window_stop, "window_stop"),
            steps=STEP.code(self.steps, "steps"),
        )


NEURON_TYPES = {
    "RS": Neuron(),
    "IB": Neuron(c=-55, d=4),
    "CH": Neuron(c=-50, d=2),
    "FS": Neuron(a=0.1, d=2),
    "LTS": Neuron(b=0.25, d=2),
    "TC": Neuron(b=0.25, d=0.05),
    "RZ": Neuron(a=0.1, b=0.26, d=2),
}


def reference_potential(neuron: Neuron, currents: ArrayLike) -> Reals:
    """Return v [step, ...] by forward Euler. A value at or over the threshold is a spike."""
    current = np.asarray(currents, dtype=float)
    v, u = np.full(current.shape, START_V), np.full(current.shape, START_U)
    potential = np.empty((neuron.steps, *current.shape))
    for step in range(neuron.steps):
        potential[step] = v
        spike = v >= neuron.threshold
        applied = current if neuron.window_start <= step < neuron.window_stop else 0
        dv = (0.04 * v + 5) * v + 140 - u + applied
        du = neuron.a * (neuron.b * v - u)
        v = np.where(spike, neuron.c, v + dv * STEP_MS)
        u = np.where(spike, u + neuron.d, u + du * STEP_MS)
    return potential


def reference_spikes(neuron: Neuron, currents: ArrayLike) -> NDArray[np.bool_]:
    return reference_potential(neuron, currents) >= neuron.threshold


def thesis_frequency(spikes: NDArray[np.bool_]) -> float:
    """Return the thesis's f for a spike train [step]. It says Hz, but f is about half the rate."""
    intervals = np.diff(np.flatnonzero(spikes))
    return float((len(spikes) / intervals).sum() / max(spikes.sum(), 1))


def plain_states(neuron: NeuronCodes, current: int) -> Iterator[tuple[int, int]]:
    """Yield the codes of v and u at each step, in Python integers. This is the specification.

    Only v and u saturate. `integer_states` gives the same values for many currents at once.
    """

    def rounded(value: int, shift: int) -> int:
        return (value + (1 << (shift - 1))) >> shift

    v, u = STATE.code(START_V, "v"), STATE.code(START_U, "u")
    for step in range(neuron.steps):
        yield v, u
        if v >= neuron.threshold:
            v, u = neuron.c, u + neuron.d
        else:
            # dv = (0.04 v + 5) v + 140 - u + I, and du = a (b v - u)
            gain = rounded(CONSTANT.code(0.04, "0.04") * v, CONSTANT.frac + STATE.frac - GAIN.frac)
            dv = rounded((gain + GAIN.code(5, "5")) * v, GAIN.frac) + STATE.code(140, "140") - u
            if neuron.window_start <= step < neuron.window_stop:
                dv += current << (STATE.frac - CURRENT.frac)
            du = neuron.a * (rounded(neuron.b * v, CONSTANT.frac) - u)
            v, u = v + rounded(dv, 1), u + rounded(du, CONSTANT.frac + 1)  # a step is 0.5 ms
        v, u = (min(max(each, STATE.min), STATE.max) for each in (v, u))


def integer_states(neuron: NeuronCodes, currents: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yield the codes of v and u at each step, for the codes of constant currents."""
    for state in _steps(neuron, currents.ravel()):
        v, u = (np.broadcast_to(each, currents.size).reshape(currents.shape) for each in state)
        yield v, u


def integer_counts(neuron: NeuronCodes, currents: Ints) -> Ints:
    distinct, where = np.unique(currents, return_inverse=True)
    counts = np.zeros(len(distinct), dtype=np.uint16)  # as `STEP`
    for start in range(0, len(distinct), _NEURONS_AT_A_TIME):
        part = slice(start, start + _NEURONS_AT_A_TIME)
        spikes = counts[part]
        for v, _ in _steps(neuron, distinct[part]):
            spikes += v >= neuron.threshold
    return counts[where].reshape(currents.shape).astype(np.int64)


def _steps(neuron: NeuronCodes, currents: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Run `plain_states` on an array of currents, with sums in place for speed.

    Until the current comes on, all neurons have the same state, so only one is computed.
    """
    quadratic, linear = CONSTANT.code(0.04, "0.04"), GAIN.code(5, "5")
    offset = STATE.code(140, "140")
    driven = offset + (currents << (STATE.frac - CURRENT.frac))
    v, u = np.array([STATE.code(START_V, "v")]), np.array([STATE.code(START_U, "u")])
    for step in range(neuron.steps):
        yield v, u
        if step == neuron.window_start:
            v, u = v.repeat(len(currents)), u.repeat(len(currents))
        spike = (v >= neuron.threshold).nonzero()

        # dv = (0.04 v + 5) v + 140 + I - u, and du = a (b v - u)
        gain = _product(v, quadratic, CONSTANT.frac + STATE.frac - GAIN.frac)
        gain += linear
        dv = _product(v, gain, GAIN.frac)
        dv += driven if neuron.window_start <= step < neuron.window_stop else offset
        dv -= u
        gap = _product(v, neuron.b, CONSTANT.frac)
        gap -= u

        # Each halving is the step of 0.5 ms.
        next_v, next_u = _round(dv, 1), _half_product(neuron.a, gap)
        next_v += v
        next_v[spike], next_u[spike] = neuron.c, neuron.d
        next_u += u
        v, u = next_v.clip(*_STATE_RANGE), next_u.clip(*_STATE_RANGE)


def _round(value: Ints, shift: int) -> Ints:
    """Apply `round_shift` in place."""
    value += (1 << shift) >> 1
    value >>= shift
    return value


def _product(left: Ints, right: Ints | int, shift: int) -> Ints:
    return _round(left * right, shift)


def _half_product(a: int, gap: Ints) -> Ints:
    """Return a * gap / 2, rounded. A large a can need 66 bits, so gap is then split in two."""
    if abs(a) < _SMALL_A:
        return _product(gap, a, CONSTANT.frac + 1)
    split = 16
    high, low = gap >> split, gap & ((1 << split) - 1)
    return _round(a * high + ((a * low) >> split), CONSTANT.frac + 1 - split)
