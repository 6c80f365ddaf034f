# SPDX-License-Identifier: Apache-2.0
"""The loader: a network as the words of `nc_resnn`'s memories."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurocores.fixed import Ints
from neurocores.registers import WORD_BYTES, Image, RegisterMap
from neurocores.resnn.compression import pair_neurons
from neurocores.resnn.idct import Coefficients
from neurocores.resnn.network import IntegerLayer, Network
from neurocores.resnn.pairing import operand_bits


@dataclass(frozen=True, eq=False)
class Stored:
    """The weights or delays of a layer as paired words, each kind as narrow as it can be."""

    means: Ints  # [pair, 1]
    words: Ints  # [pair, K]

    @classmethod
    def of(cls, coefficients: Coefficients) -> Self:
        return cls(pair_neurons(coefficients.means[:, None]), pair_neurons(coefficients.codes))

    @property
    def mean_bits(self) -> int:
        return operand_bits(int(self.means.max()))

    @property
    def coef_bits(self) -> int:
        return operand_bits(int(self.words.max()))

    def bits(self) -> Ints:
        """Return the bits [pair, bit] of the mean's word and the K others, each LSB first."""
        parts = [(self.means, self.mean_bits), (self.words, self.coef_bits)]
        return np.hstack(
            [
                ((words[..., None] >> np.arange(2 * bits)) & 1).reshape(len(words), -1)
                for words, bits in parts
            ]
        )


def packed_words(network: Network) -> list[int]:
    """Return the `words` memory: for each layer and neuron pair, the delays, then the weights."""
    bits = [
        np.hstack(
            [
                Stored.of(each).bits()
                for each in (layer.delays, layer.weights)
                if isinstance(each, Coefficients)
            ]
        ).ravel()
        for layer in network.layers
    ]
    packed = np.packbits(np.concatenate(bits), bitorder="little")
    words: list[int] = np.pad(packed, (0, -len(packed) % WORD_BYTES)).view("<u4").tolist()
    return words


def network_image(network: Network, registers: RegisterMap) -> Image:
    windows, layers = registers.windows, network.layers
    rows, columns = layers[0].basis.rows, [each.basis.columns for each in layers]
    sum_w = network.precision.basis_sum.width
    image = (
        windows["bias"].image(np.concatenate([each.bias for each in layers]))
        | windows["cosine"].image(np.concatenate([each.cosines for each in columns]))
        | windows["basis_sum"].image(np.concatenate([each.sums for each in columns]), sum_w)
        | windows["words"].image(packed_words(network))
    )
    if len(rows) > 1:
        image |= windows["row_cosine"].image(rows.cosines)
        image |= windows["row_sum"].image(rows.sums, sum_w)
    for index, layer in enumerate(layers):
        image |= _descriptor(layer, registers, index, last=index == len(layers) - 1)
    return image


def _coding(coefficients: Coefficients | int) -> dict[str, int]:
    if not isinstance(coefficients, Coefficients):
        return {"kept": 0}
    stored = Stored.of(coefficients)
    kept = stored.words.shape[1]
    return {"kept": kept, "coef_bits": stored.coef_bits, "mean_bits": stored.mean_bits}


def _descriptor(layer: IntegerLayer, registers: RegisterMap, index: int, *, last: bool) -> Image:
    source, neuron, delays = layer.source, layer.neuron, layer.delays
    fields = {
        "shape": {"synapses": source.synapses, "neurons": source.neurons, "last": last},
        "weight_coding": _coding(layer.weights),
        "weight_scale": {"value": layer.weights.scale},
        "delay_coding": _coding(delays),
        "delay_scale": {"value": delays.scale if isinstance(delays, Coefficients) else 0},
        "constant_delay": {"value": 0 if isinstance(delays, Coefficients) else delays},
        "dc_basis": {"value": layer.basis.columns.dc},
        "read_time": {"value": layer.read_time},
        "decay_rate": {"value": layer.rate},
        "current_min": {"value": layer.clamp[0]},
        "current_max": {"value": layer.clamp[1]},
        "a": {"value": neuron.a},
        "b": {"value": neuron.b},
        "c": {"value": neuron.c},
        "d": {"value": neuron.d},
        "threshold": {"value": neuron.threshold},
        "window": {"start": neuron.window_start, "stop": neuron.window_stop},
        "run": {"steps": neuron.steps, "relay_cap": layer.relay_cap},
        "relay": {"origin": layer.relay_origin, "slope": layer.relay_slope},
        "image": {"rows": source.weights.rows, "columns": source.weights.columns},
        "row_dc_basis": {"value": layer.basis.rows.dc},
    }
    image: Image = {}
    for name, values in fields.items():
        image |= registers.image(f"layer[{index}].{name}", **values)
    return image
