"""Each network as a CPU would run it, in floating point.

A function takes rows of features, scaled as the core gets them, and gives their predictions.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from neurocores.adam import Floats
from neurocores.art1.model import Art1Model
from neurocores.art1.reference import L
from neurocores.art1.search import FULL_VIGILANCE
from neurocores.elm.estimator import ELMRegressor
from neurocores.lvq.model import LvqModel
from neurocores.mlp.model import MlpModel
from neurocores.resnn.compression import restore
from neurocores.resnn.inputs import LEVELS
from neurocores.resnn.model import ResnnModel
from neurocores.resnn.neuron import reference_spikes
from neurocores.resnn.synapse import reference_kernel
from neurocores.resnn.training import input_strengths

Predict = Callable[[Floats], NDArray[Any]]

_ENTRIES_PER_CURRENT = 8  # in the table of a neuron's counts


def single(values: ArrayLike) -> Floats:
    return np.ascontiguousarray(values, dtype=np.float32)


def lvq(model: LvqModel) -> Predict:
    prototypes = model.prototypes.astype(float)
    return lambda x: model.labels[cdist(x, prototypes, "cityblock").argmin(axis=1)]


def art1(model: Art1Model) -> Predict:
    templates, vigilance = single(model.templates.T), model.vigilance / FULL_VIGILANCE
    weights = L / (L - 1 + templates.sum(axis=0))

    def predict(x: Floats) -> NDArray[Any]:
        overlaps = x @ templates
        choices = overlaps * weights * (overlaps >= vigilance * x.sum(axis=1, keepdims=True))
        return np.where(choices.any(axis=1), choices.argmax(axis=1), -1)

    return predict


def mlp(model: MlpModel) -> Predict:
    """For one hidden layer of ramps."""
    first, second = (model.weight.decode(layer) for layer in model.layers)
    weights, bias = single(model.value.decode(first[:, 1:].T)), single(first[:, 0])
    readout, offset = single(second[:, 1:].T), single(second[:, 0])
    low, high = single([-1, 1])
    return lambda x: ((x @ weights + bias).clip(low, high) @ readout + offset).argmax(axis=1)


def elm(estimator: ELMRegressor) -> Predict:
    """For the step, and one output."""
    model, scale = estimator.model_, estimator.output_scale_
    weights, thresholds = single(model.input_weights.T), single(-model.biases)
    readout = single(model.output_weights[:, 0] * scale)
    intercept = float(model.intercepts[0] * scale + estimator.output_offset_)
    return lambda x: (x @ weights > thresholds).astype(np.float32) @ readout + intercept


def resnn(model: ResnnModel) -> Predict:
    """A CPU has room for the restored weights, and for a table of the count of each current.

    So it takes no inverse DCT and no neuron step. The layers are as `ReSNNClassifier` makes them.
    """
    hidden, output = (layer.source for layer in model.network.layers)
    relay, time = hidden.relay, hidden.time_base
    currents = np.arange(hidden.clamp[1] * _ENTRIES_PER_CURRENT + 1) / _ENTRIES_PER_CURRENT
    counts = reference_spikes(hidden.neuron, currents).sum(axis=0)
    spike_times = relay.origin + relay.slope * np.minimum(counts, relay.cap)
    relayed = single(reference_kernel(time.read_time - spike_times, time.tau) * (counts > 0))
    strengths = input_strengths(np.arange(LEVELS + 1))
    # In entries of the tables, with a half to round by.
    (first, bias), (second, offset) = (
        (
            single(restore(layer.weights).T * _ENTRIES_PER_CURRENT),
            single(np.multiply(layer.bias, _ENTRIES_PER_CURRENT) + 0.5),
        )
        for layer in (hidden, output)
    )

    def predict(x: Floats) -> NDArray[Any]:
        entries = strengths.take(x.astype(np.intp)) @ first + bias
        entries = relayed.take(entries.astype(np.intp), mode="clip") @ second + offset
        return np.asarray(counts.take(entries.astype(np.intp), mode="clip").argmax(axis=1))

    return predict
