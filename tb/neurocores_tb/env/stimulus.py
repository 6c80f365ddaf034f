"""Random values that reach the corners."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from neurocores.fixed import Format, Ints


def size(rng: Generator, most: int) -> int:
    """From 1 to most, each octave as likely as another."""
    return min(int(np.exp(rng.uniform(0, np.log(most + 1)))), most)


def any_codes(rng: Generator, form: Format, count: int) -> Ints:
    """Codes of every magnitude, the two extremes among them."""
    codes = rng.integers(form.min, form.max, count, endpoint=True)
    codes >>= rng.integers(0, form.width, count)
    return np.where(rng.random(count) < 0.1, rng.choice([form.min, form.max], count), codes)


def wrong_sizes(most: int, bits: int = 16) -> list[int]:
    """Zero, the most with each bit set that it lacks, and a right size with each higher bit."""
    low = {most + 1, *(most | 1 << bit for bit in range(most.bit_length()))} - {most}
    return [0, *sorted(low), *(1 << bit | 1 for bit in range(most.bit_length(), bits))]


def one_bit_off(field: int, bits: int = 16) -> list[int]:
    return [field ^ 1 << bit for bit in range(bits)]


def close_pairs(rng: Generator, bits: int) -> Iterator[tuple[int, int]]:
    """Signed codes that differ in just one bit: each bit in turn, in both orders."""
    for bit in range(bits):
        word = int(rng.integers(1 << bits))
        pair = [(each ^ 1 << bits - 1) - (1 << bits - 1) for each in (word, word ^ 1 << bit)]
        yield from ((pair[0], pair[1]), (pair[1], pair[0]))
