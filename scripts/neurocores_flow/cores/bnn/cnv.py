# SPDX-License-Identifier: Apache-2.0
"""A network of the sizes of FINN's CNV, with random weights. No weight changes the cycles."""

from itertools import pairwise

import numpy as np

from neurocores.bnn import BnnLayer, BnnModel
from neurocores.bnn.estimator import BNNClassifier
from neurocores.scaling import Scaling

_IMAGE = (32, 32, 3)
_CHANNELS = (3, 64, 64, 128, 128, 256, 256)
_POOLED = (1, 3)
_DENSE = (256, 512, 512, 10)


def random_cnv(seed: int) -> BNNClassifier:
    """Return the network, for pixels from 0 to 1."""
    random = np.random.default_rng(seed)
    shapes: list[tuple[int, ...]] = [(out, 3, 3, taken) for taken, out in pairwise(_CHANNELS)]
    shapes += [(out, taken) for taken, out in pairwise(_DENSE)]
    layers = []
    for at, shape in enumerate(shapes):
        weights, pool = random.choice([-1, 1], shape), at in _POOLED
        # One standard deviation, so that about half fire after pooling and the labels vary.
        threshold = round(np.sqrt(weights[0].size)) if pool else 0
        layers.append(BnnLayer(weights, np.full(shape[0], threshold), pool=pool))
    estimator, model = BNNClassifier(), BnnModel(tuple(layers), _IMAGE)
    estimator.model_, estimator.classes_ = model, np.arange(model.outputs)
    estimator.scaling_ = Scaling(np.zeros(model.inputs), np.ones(model.inputs), -128, 127)
    estimator.n_features_in_ = model.inputs
    return estimator
