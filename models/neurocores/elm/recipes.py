# SPDX-License-Identifier: Apache-2.0
"""Two ways to draw a hidden layer, which is never trained."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from neurocores.elm.build import MAX_POWER, bias_format
from neurocores.fixed import Ints

PAPER_CODES = (1, 128)  # the range of the paper's inputs
PAPER_INPUT_W = 9
_PAPER_MAX_BIAS = 2**15

# More powers lay most hyperplanes along an axis, and fewer leave them few directions.
_POWERS_USED = 4


@dataclass(frozen=True)
class Bands:
    """The paper's thresholds: a share of them evenly over one range, the rest over another."""

    share: float
    low: tuple[int, int]
    high: tuple[int, int]


TABLE_2_BANDS = (
    Bands(1 / 10, (500, 2000), (5000, 40000)),
    Bands(1 / 5, (1000, 5000), (10000, 50000)),
    Bands(1 / 4, (2000, 6000), (12000, 60000)),
)
TABLE_1_BANDS = TABLE_2_BANDS[1]


def data_aware(codes: Ints, input_w: int, neurons: int, random: RandomState) -> tuple[Ints, Ints]:
    """Draw signed weights, and biases that put each hyperplane through a training row."""
    shape = (neurons, codes.shape[1])
    powers = random.randint(0, _POWERS_USED, shape)
    # Only a neuron's direction is drawn: with like sizes, one shift and one ridge suit them all.
    powers += _POWERS_USED - 1 - powers.max(axis=1, keepdims=True)
    weights = random.choice([-1, 1], shape) << powers
    anchors = codes[random.randint(0, len(codes), neurons)]
    return weights, bias_format(shape[1], input_w).saturate(-(weights * anchors).sum(axis=1))


def paper(
    inputs: int, neurons: int, random: RandomState, bands: Bands = TABLE_1_BANDS
) -> tuple[Ints, Ints]:
    """Draw the paper's weights of 2 to 128, with thresholds for two inputs in PAPER_CODES."""
    weights = 1 << random.randint(1, MAX_POWER + 1, (neurons, inputs))
    few = round(bands.share * neurons)
    thresholds = np.r_[np.linspace(*bands.low, few), np.linspace(*bands.high, neurons - few)]
    return weights, -np.minimum(thresholds.round(), _PAPER_MAX_BIAS).astype(np.int64)
