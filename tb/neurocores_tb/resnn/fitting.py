"""The widths with which a folder of reference layers is replayed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from neurocores.errors import InputError
from neurocores.resnn import Precision
from neurocores.resnn.pairing import operand_bits
from neurocores_tb.resnn.reference import LayerCase


@contextmanager
def layer_case(folder: Path, number: int) -> Iterator[None]:
    """Says which case it was that no build can hold."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{folder / 'layers.json'}, case {number}: {error}") from None


def fit_precision(folder: Path, cases: list[LayerCase]) -> Precision:
    """Coefficients as wide as the folder needs. The fractions are the widest that there are,
    since the error of the defaults grows with N and with the size of the values."""
    widest = {each.name.lower(): each.legal[-1] for each in Precision.parameters()}
    coef_w = 2
    for number, case in enumerate(cases, 1):
        for each in (case.weights, case.delays):
            mean = int(abs(each.tail_means / each.scale).max()) + 1
            coef_w = max(coef_w, operand_bits(int(each.words.max())), mean.bit_length() + 1)
        with layer_case(folder, number):
            Precision(coef_w=coef_w)
    return Precision(**widest | {"coef_w": coef_w})
