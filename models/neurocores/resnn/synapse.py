# SPDX-License-Identifier: Apache-2.0
"""The alpha kernel, and its sum to a current: the reference and the integer model."""

import numpy as np
from numpy.typing import ArrayLike

from neurocores.fixed import Ints, Reals, round_shift
from neurocores.resnn.formats import AGE, CURRENT, KERNEL, RATE, SILENT, TIME, VALUE

# With y = log2(e) t / tau, the kernel is y * e ln(2) * 2**-y. The whole part of y is a shift,
# and the rest is read off straight lines between these knots.
_SEGMENT_BITS = 5
_KNOTS = KERNEL.encode(np.e * np.log(2) * np.exp2(-np.linspace(0, 1, 2**_SEGMENT_BITS + 1)), "knot")


def reference_kernel(elapsed: ArrayLike, tau: float) -> Reals:
    ratio = np.maximum(np.asarray(elapsed, dtype=float), 0) / tau
    return np.asarray(ratio * np.exp(1 - ratio))


def reference_currents(
    times: ArrayLike, weights: ArrayLike, delays: ArrayLike, read_time: float, tau: float
) -> Reals:
    """Return the sum over the last axis of weight * kernel. A time of NaN is a silent input."""
    elapsed = read_time - np.asarray(times, dtype=float) - np.asarray(delays, dtype=float)
    kernel = reference_kernel(np.nan_to_num(elapsed), tau)
    return np.asarray((np.asarray(weights) * kernel).sum(axis=-1))


def integer_elapsed(times: Ints, delays: Ints, read_time: int) -> Ints:
    """Return the time from a spike's arrival to the read time, as `VALUE`; negative if late."""
    return read_time - (times << (VALUE.frac - TIME.frac)) - delays


def integer_age(elapsed: Ints, rate: int) -> Ints:
    return AGE.narrow(np.maximum(elapsed, 0) * rate, VALUE.frac + RATE.frac)


def integer_kernel(age: Ints) -> Ints:
    offset_bits = AGE.frac - _SEGMENT_BITS
    halvings, fraction = _split(age, AGE.frac)
    segment, offset = _split(fraction, offset_bits)
    fall = _KNOTS[segment] - _KNOTS[segment + 1]
    decay = _KNOTS[segment] - round_shift(fall * offset, offset_bits)
    return KERNEL.narrow((age * decay) >> halvings, AGE.frac + KERNEL.frac)


def integer_currents(times: Ints, weights: Ints, delays: Ints, read_time: int, rate: int) -> Ints:
    """Return the codes of the sum over the last axis of weight * kernel."""
    kernel = integer_kernel(integer_age(integer_elapsed(times, delays, read_time), rate))
    sums = np.einsum("...n,...n->...", weights, kernel * (times != SILENT))
    return CURRENT.narrow(sums, VALUE.frac + KERNEL.frac)


def _split(value: Ints, bits: int) -> tuple[Ints, Ints]:
    """Return the quotient and remainder by 2**bits, far quicker than by division."""
    return value >> bits, value & ((1 << bits) - 1)
