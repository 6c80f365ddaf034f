# SPDX-License-Identifier: Apache-2.0
"""Random initial weights for a layer of the MLP."""

import numpy as np
from numpy.random import RandomState

from neurocores.fixed import Ints
from neurocores.mlp.build import weight_format


def random_layer(random: RandomState, inputs: int, neurons: int, weight_w: int) -> Ints:
    """Draw initial weights from Glorot's uniform range, doubled as the sigmoid's slope is 1/2."""
    limit = 2 * np.sqrt(6 / (inputs + neurons))
    weights = random.uniform(-limit, limit, (neurons, 1 + inputs))
    return np.asarray(np.round(np.ldexp(weights, weight_format(weight_w).frac)), dtype=np.int64)
