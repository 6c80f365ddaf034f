# SPDX-License-Identifier: Apache-2.0
"""The integer model of `nc_resnn`: what the RTL must equal, bit for bit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores.resnn.build import MAX_LAYERS, MAX_NEURONS, Precision
from neurocores.resnn.compression import Compressed
from neurocores.resnn.formats import CURRENT, MAX_SYNAPSES, RATE, SILENT, SLOPE, STEP, TIME, VALUE
from neurocores.resnn.forward import ForwardLayer
from neurocores.resnn.idct import Basis, Coefficients, basis, integer_restore, quantise
from neurocores.resnn.layer import Layer, TimeBase
from neurocores.resnn.narrow_neuron import CURRENT_PER_LEVEL, narrow_counts
from neurocores.resnn.neuron import NeuronCodes, integer_counts
from neurocores.resnn.synapse import integer_currents
from neurocores.storable import Storable

_KERNELS_AT_A_TIME = 8192  # so that they stay in the processor's cache


def spike_times(ms: ArrayLike) -> Ints:
    """Return the codes of spike times in ms. NaN is a silent input."""
    times = np.asarray(ms, dtype=float)
    silent = np.isnan(times)
    codes = TIME.encode(np.where(silent, 0, times), "a spike time")
    return np.where(silent, SILENT, np.minimum(codes, SILENT - 1))


def decay_rate(time_base: TimeBase) -> int:
    return RATE.code(np.log2(np.e) / time_base.tau, "log2(e) / tau")


@dataclass(frozen=True, eq=False)
class Activity:
    """One layer's inputs, currents and spike counts, as codes."""

    times: Ints  # [..., N], its input
    currents: Ints  # [..., neuron], with the bias and before the clamp
    counts: Ints  # [..., neuron]

    @property
    def winner(self) -> Ints:
        """Return the neuron with the most spikes; the lowest index wins a tie."""
        return np.asarray(self.counts.argmax(axis=-1))


@dataclass(frozen=True, eq=False)
class IntegerLayer:
    """A layer as the core's memories hold it."""

    source: Layer
    basis: Basis
    weights: Coefficients
    delays: Coefficients | int
    restored_weights: Ints
    restored_delays: Ints
    bias: Ints
    read_time: int
    rate: int
    clamp: tuple[int, int]
    neuron: NeuronCodes
    relay_origin: int
    relay_slope: int
    relay_cap: int
    forward: ForwardLayer | None  # None: its weights are restored by the inverse DCT

    @classmethod
    def of(cls, layer: Layer, precision: Precision, *, forward: bool = False) -> Self:
        if layer.synapses > MAX_SYNAPSES:
            raise InputError(f"N is {layer.synapses}; it must be 1 to {MAX_SYNAPSES}")
        tables = basis(layer.synapses, precision, layer.weights.rows)
        weights = quantise(layer.weights, precision)
        delays: Coefficients | int
        if isinstance(layer.delays, Compressed):
            delays = quantise(layer.delays, precision)
            restored_delays = integer_restore(delays, tables)
        else:
            delays = VALUE.code(layer.delays, "the delay")
            restored_delays = np.full((1, layer.synapses), delays)
        low, high = CURRENT.encode(layer.clamp, "the clamp").tolist()
        return cls(
            source=layer,
            basis=tables,
            weights=weights,
            delays=delays,
            restored_weights=integer_restore(weights, tables),
            restored_delays=restored_delays,
            bias=np.broadcast_to(CURRENT.encode(layer.bias, "a bias"), layer.neurons),
            read_time=VALUE.code(layer.time_base.read_time, "the read time"),
            rate=decay_rate(layer.time_base),
            clamp=(low, high),
            neuron=layer.neuron.codes(),
            relay_origin=TIME.code(layer.relay.origin, "the relay's origin"),
            relay_slope=SLOPE.code(layer.relay.slope, "the relay's slope"),
            relay_cap=STEP.code(layer.relay.cap, "the relay's cap"),
            forward=ForwardLayer.of(layer, tables, weights) if forward else None,
        )

    def run(self, times: Ints) -> Activity:
        if self.forward:
            levels = self.forward.currents(times)
            counts = narrow_counts(self.forward.neuron, levels.clip(*self.forward.clamp))
            return Activity(times, levels * CURRENT_PER_LEVEL, counts)
        samples = times.reshape(-1, 1, self.source.synapses)
        rows = max(_KERNELS_AT_A_TIME // self.restored_delays.size, 1)
        sums = [
            integer_currents(
                part, self.restored_weights, self.restored_delays, self.read_time, self.rate
            )
            for part in np.split(samples, range(rows, len(samples), rows))
        ]
        shape = (*times.shape[:-1], self.source.neurons)
        currents = CURRENT.saturate(np.concatenate(sums).reshape(shape) + self.bias)
        return Activity(times, currents, integer_counts(self.neuron, currents.clip(*self.clamp)))

    def relay(self, counts: Ints) -> Ints:
        """Return the spike times that the next layer gets."""
        times = self.relay_origin + self.relay_slope * np.minimum(counts, self.relay_cap)
        return np.where(counts > 0, times.clip(0, SILENT - 1), SILENT)


class Network(Storable):
    """A sequence of layers, quantised to one precision.

    With `forward`, each layer transforms its inputs and restores no weight. That is far quicker and
    smaller, but rounds differently, and needs one delay for a layer, no tail and a short neuron.
    """

    def __init__(
        self, layers: Sequence[Layer], precision: Precision | None = None, *, forward: bool = False
    ) -> None:
        if not 1 <= len(layers) <= MAX_LAYERS:
            raise InputError(f"a network has 1 to {MAX_LAYERS} layers, but got {len(layers)}")
        if (neurons := sum(layer.neurons for layer in layers)) > MAX_NEURONS:
            raise InputError(f"a network has at most {MAX_NEURONS} neurons, but got {neurons}")
        if any(layer.weights.rows > 1 for layer in layers[1:]):
            raise InputError("only the first layer's inputs can be an image")
        for before, after in pairwise(layers):
            if before.neurons != after.synapses:
                raise InputError(
                    f"a layer of {before.neurons} neurons feeds one of {after.synapses} synapses"
                )
        self.precision = (precision or Precision()).precision
        self.forward = bool(forward)
        self.layers = tuple(
            IntegerLayer.of(each, self.precision, forward=forward) for each in layers
        )

    def arguments(self) -> dict[str, Any]:
        layers = [layer.source for layer in self.layers]
        return {"layers": layers, "precision": self.precision, "forward": self.forward}

    @property
    def inputs(self) -> int:
        return self.layers[0].source.synapses

    @property
    def outputs(self) -> int:
        return self.layers[-1].source.neurons

    @property
    def neurons(self) -> int:
        return sum(layer.source.neurons for layer in self.layers)

    def run(self, times: ArrayLike) -> list[Activity]:
        """Return each layer's activity for time codes [..., inputs] from `spike_times`."""
        codes = np.asarray(times)
        if codes.dtype.kind not in "iu":
            raise InputError("run takes time codes; make them from ms with spike_times")
        if codes.shape[-1:] != (self.inputs,):
            raise InputError(f"the times have shape {codes.shape} for {self.inputs} inputs")
        if codes.size and not 0 <= codes.min() <= codes.max() <= SILENT:
            raise InputError(f"a time code must be 0 to {SILENT}")
        codes = codes.astype(np.int64)
        activities = []
        for layer in self.layers:
            activities.append(layer.run(codes))
            codes = layer.relay(activities[-1].counts)
        return activities
