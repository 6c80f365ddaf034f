# SPDX-License-Identifier: Apache-2.0
"""The widths with which a folder of reference layers is replayed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from neurocores.errors import InputError
from neurocores.resnn import Precision, restore
from neurocores.resnn.formats import CURRENT, VALUE
from neurocores.resnn.pairing import operand_bits
from neurocores_tb.resnn.reference import LayerCase

_MAX_GAIN = 4096  # times the thesis's scale of 1/100, it still fits the scale register


@contextmanager
def layer_case(folder: Path, number: int) -> Iterator[None]:
    """Add the file and the case number to any InputError raised inside this context."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{folder / 'layers.json'}, case {number}: {error}") from None


def fit_precision(folder: Path, cases: list[LayerCase]) -> Precision:
    """Return a precision with coefficients as wide as the cases need, and maximum fractions.

    The error of the default fractions grows with N and with the size of the values.
    """
    widest = {each.name.lower(): each.legal[-1] for each in Precision.parameters()}
    coef_w = 2
    for number, case in enumerate(cases, 1):
        for each in (case.weights, case.delays):
            mean = int(abs(each.tail_means / each.scale).max()) + 1
            coef_w = max(coef_w, operand_bits(int(each.words.max())), mean.bit_length() + 1)
        with layer_case(folder, number):
            Precision(coef_w=coef_w)
            VALUE.encode(restore(case.weights), "a restored weight")
            VALUE.encode(restore(case.delays), "a restored delay")
    return Precision(**widest | {"coef_w": coef_w})


def weight_gain(case: LayerCase) -> int:
    """Return a power of two that scales tiny weights clear of their format's rounding error.

    It brings each neuron's mean magnitude to 1, as long as nothing saturates.
    """
    sizes = abs(restore(case.weights))
    headroom = min(
        VALUE.decode(VALUE.max) / max(sizes.max(), 1e-9),
        CURRENT.decode(CURRENT.max) / max(sizes.sum(axis=1).max(), 1e-9),
    )
    gain = 1
    while gain < _MAX_GAIN and gain * sizes.mean(axis=1).min() < 1 and 2 * gain < headroom:
        gain *= 2
    return gain
