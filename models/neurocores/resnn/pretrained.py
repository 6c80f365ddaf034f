# SPDX-License-Identifier: Apache-2.0
"""The thesis's own path: compress a network that is already trained, and measure what is lost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.resnn.build import Precision
from neurocores.resnn.compression import Compressed, compress
from neurocores.resnn.formats import MAX_SYNAPSES, VALUE
from neurocores.resnn.layer import Layer
from neurocores.resnn.model import ResnnModel
from neurocores.resnn.network import Network
from neurocores.resnn.transform import ImageShape, forward, rows_of


@dataclass(frozen=True)
class Loss:
    """The error in one layer's weights or delays, as the core restores them."""

    layer: int
    part: str  # "weights" or "delays"
    values: int
    kept: int  # K
    rms_error: float
    largest_error: float
    spread: float  # the values' standard deviation: the RMS error of keeping only their mean


@dataclass(frozen=True, eq=False)
class Reduction:
    network: Network
    losses: tuple[Loss, ...]
    bits: int  # of a coefficient

    @property
    def stored_bits(self) -> int:
        """Return the size of the whole memory image, with the biases and descriptors."""
        model = ResnnModel(self.network)
        return model.stored_bits(model.smallest_build())

    @property
    def dense_bits(self) -> int:
        """Return the size of the uncompressed weights and delays, at the same bits each."""
        return self.bits * sum(each.values for each in self.losses)


def compress_network(
    weights: Sequence[ArrayLike],
    delays: Sequence[ArrayLike] | None = None,
    biases: Sequence[ArrayLike] | None = None,
    *,
    fr: float | Sequence[float],
    image: ImageShape = None,
    bits: int = 12,
    **settings: Any,
) -> Reduction:
    """Compress a trained spiking network, and return it with its losses.

    weights, delays: for each layer, [neuron, synapse]. A layer's delays may be one number.
    fr: one per layer. A single value leaves the last of several uncompressed, as in the thesis.
    settings: passed to every `Layer`, such as `time_base`.
    """
    count = len(weights)
    reductions = np.ravel(fr).tolist()
    if not np.ndim(fr) and count > 1:
        reductions = [*reductions * (count - 1), 1]
    delays, biases = ([0.0] * count if each is None else each for each in (delays, biases))
    for name, given in {"fr": reductions, "delays": delays, "biases": biases}.items():
        if len(given) != count:
            raise InputError(f"{name} is for {len(given)} layers, but the weights for {count}")
    if bits not in range(2, 23):
        raise InputError(f"bits is {bits}; it must be 2 to 22")
    precision, layers, losses = Precision(coef_w=bits), [], []
    for at, reduction in enumerate(reductions):
        try:
            compressor = _Compressor(reduction, None if at else image, precision)
            layer = Layer(compressor(weights[at]), bias=np.asarray(biases[at], float), **settings)
            layers.append(replace(layer, delays=compressor.delays(delays[at], layer)))
        except InputError as error:
            raise InputError(f"layer {at}: {error}") from None
    network = Network(layers, precision)
    for at, each in enumerate(network.layers):
        layer = each.source
        losses.append(_loss(at, "weights", layer.weights, weights[at], each.restored_weights))
        if isinstance(layer.delays, Compressed):
            losses.append(_loss(at, "delays", layer.delays, delays[at], each.restored_delays))
    return Reduction(network, tuple(losses), bits)


@dataclass(frozen=True)
class _Compressor:
    fr: float
    image: ImageShape
    precision: Precision

    def __call__(self, given: ArrayLike) -> Compressed:
        """Compress values with the finest scale at which every coefficient fits its bits."""
        values = np.atleast_2d(np.asarray(given, dtype=float))
        if values.ndim != 2 or not values.size or values.shape[1] > MAX_SYNAPSES:
            raise InputError(
                f"an array has shape {values.shape}; it must be [neuron, synapse], "
                f"with 1 to {MAX_SYNAPSES} synapses"
            )
        VALUE.encode(values, "a weight or a delay")
        largest = abs(forward(values, rows_of(self.image, values.shape[1]))).max()
        scales = self.precision.scale
        step = max(np.ceil(np.ldexp(largest / self.precision.coef.max, scales.frac)), 1)
        if step > scales.max:
            raise InputError(f"a coefficient of {largest:g} needs more bits")
        return compress(values, self.fr, scale=float(scales.decode(step)), image=self.image)

    def delays(self, given: ArrayLike, layer: Layer) -> Compressed | float:
        values, shape = np.asarray(given, dtype=float), (layer.neurons, layer.synapses)
        if values.size != 1 and np.atleast_2d(values).shape != shape:
            raise InputError(f"the delays have shape {values.shape}, but the weights {shape}")
        return float(values.flat[0]) if (values == values.flat[0]).all() else self(values)


def _loss(layer: int, part: str, stored: Compressed, given: ArrayLike, restored: Ints) -> Loss:
    values: Reals = np.asarray(given, dtype=float)
    errors = abs(VALUE.decode(restored) - values)
    rms = float(np.sqrt(np.mean(errors**2)))
    return Loss(
        layer, part, values.size, stored.kept, rms, float(errors.max()), float(values.std())
    )
