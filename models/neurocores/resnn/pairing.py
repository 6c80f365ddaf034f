# SPDX-License-Identifier: Apache-2.0
"""Szudzik's pairing of two signed integers into one word, and its inverse."""

from math import isqrt
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurocores.errors import InputError


def pair(x: ArrayLike, y: ArrayLike) -> Any:
    """Return the word that holds x and y: an int of any size for ints, else an int64 array."""
    return _int_or_array(np.frompyfunc(_pair, 2, 1)(_exact(x), _exact(y)))


def unpair(z: ArrayLike) -> tuple[Any, Any]:
    """Return the x and y that `z` holds: ints for an int, else int64 arrays."""
    x, y = np.frompyfunc(_unpair, 1, 2)(_exact(z))
    return _int_or_array(x), _int_or_array(y)


def operand_bits(word: int) -> int:
    """Return the minimum signed width of the x and y in `word`, which has twice as many bits."""
    return (word.bit_length() + 1) // 2


def _pair(x: int, y: int) -> int:
    x, y = (2 * n if n >= 0 else -2 * n - 1 for n in (_integer(x), _integer(y)))
    return x * x + x + y if x >= y else y * y + x


def _unpair(z: int) -> tuple[int, int]:
    z = _integer(z)
    if z < 0:
        raise InputError(f"a paired word is never negative, but got {z}")
    root = isqrt(z)
    rest = z - root * root
    folded = (root, rest - root) if rest >= root else (rest, root)
    x, y = (n // 2 if n % 2 == 0 else -(n + 1) // 2 for n in folded)
    return x, y


def _exact(values: ArrayLike) -> Any:
    return np.asarray(values, dtype=object)


def _integer(value: Any) -> int:
    try:
        return index(value)
    except TypeError:
        raise InputError(f"pairing takes integers, but got {value!r}") from None


def _int_or_array(result: Any) -> Any:
    try:
        return result if isinstance(result, int) else result.astype(np.int64)
    except OverflowError:
        raise InputError("the result is too wide for an int64 array; pass plain ints") from None
