# SPDX-License-Identifier: Apache-2.0
"""What ReSNN-DCT stores: the thesis's Tables 5.3, 5.10, 5.11 and 5.15, with bits beside words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from neurocores.resnn import compress
from neurocores.resnn.compression import THESIS_SCALE
from neurocores.resnn.experiment import TABLE_5_2_DELAYS, TABLE_5_2_WEIGHTS, Experiment
from neurocores_flow.reports.findings import Findings, Table, counts
from neurocores_flow.reproduce.context import SEED, ExperimentContext

# The thesis's figures. Tables 5.10 and 5.11 have one at each of _FACTORS.
_FACTORS = (2, 10)
_TABLE_5_3_FR = 4
_TABLE_5_3 = (
    ("weights", TABLE_5_2_WEIGHTS, ((39627024, 297217), (37002888, 866545))),
    ("delays", TABLE_5_2_DELAYS, ((1800050328, 4334723), (1800050328, 4334723))),
)
_TABLE_5_10 = {20: (20, 4), 55: (54, 10), 150: (150, 30), 515: (514, 102), 785: (784, 156)}  # by N
_TABLE_5_11 = {  # by neurons and N
    (20, 40): (400, 80),
    (50, 50): (1250, 250),
    (75, 50): (1875, 370),
    (90, 20): (900, 180),
    (100, 35): (1700, 300),
}
_TABLE_5_15_SHAPE = (50, 500)
_TABLE_5_15 = {50: (1000, 2.0), 100: (500, 1.0), 150: (300, 0.6), 200: (200, 0.4)}  # by fr; %


@dataclass(frozen=True)
class Storage:
    """The sizes of a layer's weights and delays. Bits after reduction include the tail sums."""

    values: int
    coefficients: int
    words: int
    bits_before: int
    bits_unpaired: int
    bits_paired: int

    @classmethod
    def measure(cls, neurons: int, synapses: int, fr: int) -> Self:
        layer = Experiment.draw(np.random.default_rng(SEED), neurons=neurons, synapses=synapses)
        arrays = (layer.weights, layer.delays)
        stored = [compress(each, fr) for each in arrays]
        tails = sum(_bits(each.tail_sums) for each in stored)
        return cls(
            sum(each.size for each in arrays),
            sum(each.codes.size for each in stored),
            sum(each.words.size for each in stored),
            sum(map(_bits, arrays)),
            tails + sum(_bits(each.codes * each.scale) for each in stored),
            tails + sum(each.words.size * int(each.words.max()).bit_length() for each in stored),
        )


def _bits(values: ArrayLike) -> int:
    """Count bits in the thesis's steps, with each value signed and as wide as the widest."""
    codes = np.rint(np.asarray(values) / THESIS_SCALE).astype(np.int64)
    return int(codes.size) * (int(np.maximum(codes, ~codes).max()).bit_length() + 1)


def paired_words(context: ExperimentContext) -> Findings:
    rows: list[tuple[str, ...]] = []
    for kind, values, published in _TABLE_5_3:
        words = compress(values, _TABLE_5_3_FR).words.tolist()
        for neurons, *sides in zip(("21, 22", "23, 24"), published, words, strict=True):
            rows.append((kind, neurons, *(", ".join(map(str, side)) for side in sides)))
    title = "Table 5.3: the paired words of the 8-4-1 network's hidden layer"
    yield Table("resnn_5_3", title, ("of", "neurons", "thesis", "ours"), rows)


def storage(context: ExperimentContext) -> Findings:
    yield Table(
        "resnn_5_10",
        "Table 5.10: the coefficients of one neuron",
        ("N", "fr", "values before", "thesis", "ours", "bits before", "bits after"),
        list(_one_neuron()),
    )
    yield Table(
        "resnn_5_11",
        "Table 5.11: the words of a layer, after pairing",
        ("neurons", "N", "fr", "thesis", "ours", "bits before", "bits unpaired", "bits paired"),
        list(_layers()),
    )
    yield Table(
        "resnn_5_15",
        "Table 5.15: the coefficients of {} neurons of {} synapses".format(*_TABLE_5_15_SHAPE),
        ("fr", "thesis", "ours", "share, thesis", "share, ours", "bits", "share of bits"),
        list(_strong_reductions()),
    )


def _one_neuron() -> Iterator[tuple[str, ...]]:
    for synapses, figures in _TABLE_5_10.items():
        for fr, published in zip(_FACTORS, figures, strict=True):
            ours = Storage.measure(1, synapses, fr)
            bits = (ours.bits_before, ours.bits_unpaired)
            yield tuple(counts(synapses, fr, ours.values, published, ours.coefficients, *bits))


def _layers() -> Iterator[tuple[str, ...]]:
    for shape, figures in _TABLE_5_11.items():
        for fr, published in zip(_FACTORS, figures, strict=True):
            ours = Storage.measure(*shape, fr)
            bits = (ours.bits_before, ours.bits_unpaired, ours.bits_paired)
            yield tuple(counts(*shape, fr, published, ours.words, *bits))


def _strong_reductions() -> Iterator[tuple[str, ...]]:
    for fr, (published, percent) in _TABLE_5_15.items():
        ours = Storage.measure(*_TABLE_5_15_SHAPE, fr)
        yield (
            *counts(fr, published, ours.coefficients),
            f"{percent}%",
            f"{ours.coefficients / ours.values:.1%}",
            *counts(ours.bits_paired),
            f"{ours.bits_paired / ours.bits_before:.1%}",
        )
