# SPDX-License-Identifier: Apache-2.0
"""The loader: a network as the words of `nc_resnn`'s memories."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurocores.fixed import Ints
from neurocores.registers import WORD_BYTES, Image, RegisterMap
from neurocores.resnn.compression import pair_neurons
from neurocores.resnn.forward import ForwardLayer
from neurocores.resnn.idct import Coefficients
from neurocores.resnn.network import IntegerLayer, Network
from neurocores.resnn.pairing import operand_bits

_Registers = dict[str, dict[str, int]]  # by a register's name, the value of each of its fields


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
    cosines = [each.cosines for each in columns]
    sum_w, is_image = network.precision.basis_sum.width, len(rows) > 1
    image = windows["bias"].image(np.concatenate([(each.forward or each).bias for each in layers]))
    if network.forward and is_image:
        cosines.insert(1, rows.cosines)
    image |= windows["cosine"].image(np.concatenate(cosines))
    if not network.forward:
        image |= windows["basis_sum"].image(np.concatenate([each.sums for each in columns]), sum_w)
    image |= windows["words"].image(packed_words(network))
    if is_image and not network.forward:
        image |= windows["row_cosine"].image(rows.cosines)
        image |= windows["row_sum"].image(rows.sums, sum_w)
    for index, layer in enumerate(layers):
        for name, values in _descriptor(layer, last=index == len(layers) - 1).items():
            image |= registers.image(f"layer[{index}].{name}", **values)
    return image


def _coding(coefficients: Coefficients | int) -> dict[str, int]:
    if not isinstance(coefficients, Coefficients):
        return {"kept": 0}
    stored = Stored.of(coefficients)
    kept = stored.words.shape[1]
    return {"kept": kept, "coef_bits": stored.coef_bits, "mean_bits": stored.mean_bits}


def _descriptor(layer: IntegerLayer, *, last: bool) -> _Registers:
    """Return the words of a descriptor that the layer's datapath reads."""
    source = layer.source
    return {
        "shape": {"synapses": source.synapses, "neurons": source.neurons, "last": last},
        "weight_coding": _coding(layer.weights),
        "dc_basis": {"value": layer.basis.columns.dc},
        "run": {"steps": layer.neuron.steps, "relay_cap": layer.relay_cap},
        "relay": {"origin": layer.relay_origin, "slope": layer.relay_slope},
        "image": {"rows": source.weights.rows, "columns": source.weights.columns},
        "row_dc_basis": {"value": layer.basis.rows.dc},
        **(_forward_words(layer.forward) if layer.forward else _inverse_words(layer)),
    }


def _inverse_words(layer: IntegerLayer) -> _Registers:
    neuron, delays = layer.neuron, layer.delays
    return {
        "weight_scale": {"value": layer.weights.scale},
        "delay_coding": _coding(delays),
        "delay_scale": {"value": delays.scale if isinstance(delays, Coefficients) else 0},
        "constant_delay": {"value": 0 if isinstance(delays, Coefficients) else delays},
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
    }


def _forward_words(layer: ForwardLayer) -> _Registers:
    neuron, (row_orders, column_orders) = layer.neuron, layer.order_counts
    return {
        "forward.orders": {"rows": row_orders, "columns": column_orders},
        "forward.elapsed_origin": {"value": layer.elapsed_origin},
        "forward.elapsed_step": {"value": layer.elapsed_step},
        "forward.scale": {"gain": layer.gain, "shift": layer.shift},
        "forward.clamp": {"low": layer.clamp[0], "high": layer.clamp[1]},
        "forward.slopes": {"x": neuron.x_slope, "y": neuron.y_slope},
        "forward.recovery": {"drift": neuron.drift, "jump": neuron.jump},
        "forward.spike": {"after": neuron.reset, "threshold": neuron.threshold},
    }
