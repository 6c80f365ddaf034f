"""The loader: a network as the words of `nc_resnn`'s memories, and the build that it needs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores.registers import WORD_BITS, WORD_BYTES, Image, Memory, RegisterMap, register_map
from neurocores.resnn.build import Precision, ResnnBuild
from neurocores.resnn.compression import pair_neurons
from neurocores.resnn.idct import Coefficients
from neurocores.resnn.network import IntegerLayer, Network
from neurocores.resnn.pairing import operand_bits


def registers() -> RegisterMap:
    return register_map("resnn/nc_resnn.rdl")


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
        """[pair, bit]: the mean's word and then the K others, each lowest bit first."""
        parts = [(self.means, self.mean_bits), (self.words, self.coef_bits)]
        return np.hstack(
            [
                (words[..., None] >> np.arange(2 * bits) & 1).reshape(len(words), -1)
                for words, bits in parts
            ]
        )


def packed_words(network: Network) -> list[int]:
    """The `words` memory: for each layer and each pair of neurons, its delays, then its weights."""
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


def smallest_build(network: Network) -> ResnnBuild:
    """The least sizes that hold the network. LANES and the like keep their defaults."""
    return replace(
        ResnnBuild().with_values(network.precision.values()),
        synapses=max(layer.source.synapses for layer in network.layers),
        neurons=network.neurons,
        layers=len(network.layers),
        words=max(len(packed_words(network)), 1),
    )


def check_fit(network: Network, build: ResnnBuild) -> None:
    built, needed = build.values(), smallest_build(network).values()
    for name in ("SYNAPSES", "NEURONS", "LAYERS", "WORDS", "COEF_W"):
        if built[name] < needed[name]:
            raise InputError(f"{name} is {built[name]}, but the network needs {needed[name]}")
    for name in ("MEAN_FRAC", "BASIS_FRAC", "SCALE_FRAC"):
        if built[name] != needed[name]:
            raise InputError(f"{name} is {built[name]}, but the network has {needed[name]}")


def memory_image(network: Network, build: ResnnBuild) -> Image:
    """Every bus write that loads the network into this build."""
    check_fit(network, build)
    windows, layers = registers().windows, network.layers
    image = (
        windows["bias"].image(np.concatenate([each.bias for each in layers]))
        | windows["cosine"].image(np.concatenate([each.basis.cosines for each in layers]))
        | windows["basis_sum"].image(
            np.concatenate([each.basis.sums for each in layers]), build.basis_sum.width
        )
        | windows["words"].image(packed_words(network))
    )
    for index, layer in enumerate(layers):
        image |= _descriptor(layer, index, last=index == len(layers) - 1)
    return image


def memories(build: ResnnBuild) -> list[Memory]:
    """The RAMs of a build that the bus and the init files reach."""
    start = {name: window.address for name, window in registers().windows.items()}
    first, second = (registers()[f"layer[{index}].shape"].address for index in range(2))
    return [
        Memory("layer", first, build.layers * (second - first) // WORD_BYTES),
        Memory("bias", start["bias"], build.neurons),
        Memory("cosine", start["cosine"], build.table_depth, build.cosine.width),
        Memory("basis_sum", start["basis_sum"], build.table_depth, build.basis_sum.width),
        Memory("words", start["words"], build.words, banks=_banks(build)),
    ]


def _banks(precision: Precision) -> int:
    """Enough to read the widest paired word in one cycle, at whatever bit it starts."""
    return 2 if 2 * precision.mean.width <= WORD_BITS else 4


def _coding(coefficients: Coefficients | int) -> dict[str, int]:
    if not isinstance(coefficients, Coefficients):
        return {"kept": 0}
    stored = Stored.of(coefficients)
    kept = stored.words.shape[1]
    return {"kept": kept, "coef_bits": stored.coef_bits, "mean_bits": stored.mean_bits}


def _descriptor(layer: IntegerLayer, index: int, *, last: bool) -> Image:
    source, neuron, delays = layer.source, layer.neuron, layer.delays
    fields = {
        "shape": {"synapses": source.synapses, "neurons": source.neurons, "last": last},
        "weight_coding": _coding(layer.weights),
        "weight_scale": {"value": layer.weights.scale},
        "delay_coding": _coding(delays),
        "delay_scale": {"value": delays.scale if isinstance(delays, Coefficients) else 0},
        "constant_delay": {"value": 0 if isinstance(delays, Coefficients) else delays},
        "dc_basis": {"value": layer.basis.dc},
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
    }
    image: Image = {}
    for name, values in fields.items():
        image |= registers().image(f"layer[{index}].{name}", **values)
    return image
