"""The thesis's two-layer experiment: does compressing the hidden layer change the output's f?"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurocores.fixed import Reals
from neurocores.resnn.compression import compress, restore
from neurocores.resnn.layer import THESIS
from neurocores.resnn.neuron import Neuron, reference_spikes, thesis_frequency
from neurocores.resnn.synapse import reference_currents

_MS_PER_FREQUENCY = 1 / 10  # a hidden neuron spikes at f / 10 ms


@dataclass(frozen=True, eq=False)
class Response:
    """Of each neuron of a layer."""

    currents: Reals
    counts: list[int]
    frequencies: Reals


def respond(times: Reals, weights: Reals, delays: Reals) -> Response:
    """Run a layer [neuron, N] of regular-spiking neurons as the thesis's listing does."""
    currents = reference_currents(times, weights, delays, THESIS.read_time, THESIS.tau)
    trains = reference_spikes(Neuron(), currents).T
    frequencies = np.array([thesis_frequency(train) for train in trains])
    return Response(currents, trains.sum(axis=1).tolist(), frequencies)


@dataclass(frozen=True, eq=False)
class Experiment:
    """A hidden layer and one output neuron, with one set of input spikes."""

    times: Reals  # [N]
    weights: Reals  # [neuron, N]
    delays: Reals  # [neuron, N]
    output_weights: Reals  # [1, neuron]
    output_delays: Reals  # [1, neuron]

    @classmethod
    def draw(cls, rng: np.random.Generator, *, neurons: int, synapses: int) -> Self:
        """Uniform values in the ranges of the thesis's listing B.4."""
        return cls(
            times=rng.uniform(30, 90, synapses),
            weights=rng.uniform(20, 40, (neurons, synapses)),
            delays=rng.uniform(10, 50, (neurons, synapses)),
            output_weights=rng.uniform(50, 100, (1, neurons)),
            output_delays=rng.uniform(10, 50, (1, neurons)),
        )

    def reduced(self, fr: float) -> Self:
        """The same, with the hidden layer compressed and restored."""
        weights, delays = (restore(compress(each, fr)) for each in (self.weights, self.delays))
        return replace(self, weights=weights, delays=delays)

    def run(self) -> tuple[Response, Response]:
        """The responses of the hidden layer and of the output neuron."""
        hidden = respond(self.times, self.weights, self.delays)
        times = hidden.frequencies * _MS_PER_FREQUENCY
        return hidden, respond(times, self.output_weights, self.output_delays)

    def difference(self, fr: float) -> float:
        """The thesis's measure of the loss: (f before - f after) / f after, or 0 without spikes."""
        before, after = (each.run()[1].frequencies[0] for each in (self, self.reduced(fr)))
        return float((before - after) / after) if after else 0.0
