# SPDX-License-Identifier: Apache-2.0
"""Makes an estimator of a binarised network, which gives the same scores as the graph."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.bnn import BnnModel
from neurocores.bnn.estimator import BNNClassifier
from neurocores.bnn.folding import folded
from neurocores.errors import InputError
from neurocores.fixed import Format, Reals
from neurocores.scaling import Scaling
from neurocores_flow.cores.bnn.qonnx_import.graph import BinarisedNetwork
from neurocores_flow.cores.bnn.qonnx_import.tensor import InputQuantiser

_BYTE = Format(8)


def estimator_of(network: BinarisedNetwork, classes: NDArray[Any], rows: Reals) -> BNNClassifier:
    """Return the estimator, whose outputs stay in the graph's order so that ties go the same way.

    The typical `rows` set only the range that is recorded for features of one bit.
    """
    codes, (first, *rest) = network.quantiser.codes, network.layers
    shift = _BYTE.min if codes and codes[-1] > _BYTE.max else 0  # the core's bytes are signed
    if shift and first.padded:
        raise InputError(
            "the first Conv pads unsigned bytes, and nc_bnn pads with the zero of signed ones; "
            "make the input's Quant signed, or give it 7 bits"
        )
    totals = first.weights.reshape(len(first.weights), -1).sum(axis=1).astype(object)
    first = replace(first, offset=first.offset - first.gain * shift * totals)
    height, width, channels = network.image or (1, 1, network.features)
    try:
        model = BnnModel(
            folded([first, *rest]),
            (height, width, channels),
            binary_input=codes is None,
            channels_first=network.channels_first,
        )
    except InputError as error:
        raise InputError(f"nc_bnn cannot hold this network: {error}") from None
    estimator = BNNClassifier(
        image=network.image,
        channels_first=network.channels_first,
        hidden=tuple(each.neurons for each in model.layers[:-1] if not each.convolves),
    )
    estimator.model_, estimator.classes_ = model, classes
    estimator.scaling_ = _scaling(network.quantiser, shift, rows)
    estimator.n_features_in_ = network.features
    return estimator


def _scaling(quantiser: InputQuantiser, shift: int, rows: Reals) -> Scaling:
    gain, offset, codes = quantiser.gain, quantiser.offset, quantiser.codes
    if codes:
        low, high = ((code - offset) / gain for code in (codes[0], codes[-1]))
        return Scaling(low, high, codes[0] + shift, codes[-1] + shift)
    # The bit is 1 from the middle of the range on. A power of two keeps that middle exact.
    middle = -offset / gain
    reach = np.maximum(abs(rows - middle).max(axis=0), abs(middle))
    reach = 2 ** np.ceil(np.log2(np.where(reach > 0, reach, 1)))
    return Scaling(middle - reach, middle + reach, 0, 1)
