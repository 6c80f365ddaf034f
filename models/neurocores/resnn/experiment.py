# SPDX-License-Identifier: Apache-2.0
"""The thesis's two-layer experiment: does compressing the hidden layer change the output's f?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurocores.fixed import Reals
from neurocores.resnn.compression import compress, restore
from neurocores.resnn.layer import THESIS, TimeBase
from neurocores.resnn.neuron import Neuron, reference_spikes, thesis_frequency
from neurocores.resnn.synapse import reference_currents

_MS_PER_FREQUENCY = 1 / 10  # a hidden neuron spikes at f / 10 ms

# The hidden layer of the thesis's 8-4-1 network, [neuron, N].
TABLE_5_2_WEIGHTS = (
    (13, 10, 15, 10, 4, 12, 17, 8),
    (4, 12, 17, 8, 13, 10, 15, 10),
    (20, 7, 11, 12, 6, 12, 6, 12),
    (6, 12, 6, 12, 20, 7, 11, 12),
)
TABLE_5_2_DELAYS = ((60, 80, 70, 90, 60, 80, 70, 90),) * 4


@dataclass(frozen=True, eq=False)
class Response:
    """The current, spike count and frequency of each neuron of a layer."""

    currents: Reals
    counts: list[int]
    frequencies: Reals


def respond(times: Reals, weights: Reals, delays: Reals) -> Response:
    """Run a layer [neuron, N] of regular-spiking neurons as the thesis's listing does."""
    return _respond_all([(times, weights, delays)])[0]


def difference(before: Response, after: Response) -> float:
    """Return the thesis's loss, (f before - f after) / f after, or 0 without spikes."""
    f_before, f_after = before.frequencies[0], after.frequencies[0]
    return float((f_before - f_after) / f_after) if f_after else 0.0


def _respond_all(layers: Sequence[tuple[Reals, Reals, Reals]]) -> list[Response]:
    currents = [reference_currents(*layer, THESIS.read_time, THESIS.tau) for layer in layers]
    trains = reference_spikes(Neuron(), np.concatenate(currents)).T
    parts = np.split(trains, np.cumsum([len(each) for each in currents[:-1]], dtype=int))
    return [
        Response(each, part.sum(axis=1).tolist(), np.array([*map(thesis_frequency, part)]))
        for each, part in zip(currents, parts, strict=True)
    ]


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
        """Draw an experiment with uniform values in the ranges of the thesis's listing B.4."""
        return cls(
            times=rng.uniform(30, 90, synapses),
            weights=rng.uniform(20, 40, (neurons, synapses)),
            delays=rng.uniform(10, 50, (neurons, synapses)),
            output_weights=rng.uniform(50, 100, (1, neurons)),
            output_delays=rng.uniform(10, 50, (1, neurons)),
        )

    def reduced(self, fr: float) -> Self:
        """Return this experiment with the hidden layer compressed and restored."""
        weights, delays = (restore(compress(each, fr)) for each in (self.weights, self.delays))
        return replace(self, weights=weights, delays=delays)

    def flattened(self) -> Self:
        """Return a control whose hidden neurons keep only their mean weight and mean delay."""
        weights, delays = (
            np.broadcast_to(each.mean(axis=1, keepdims=True), each.shape)
            for each in (self.weights, self.delays)
        )
        return replace(self, weights=weights, delays=delays)

    def redrawn(self, rng: np.random.Generator) -> Self:
        """Return a control with an unrelated random hidden layer."""
        other = self.draw(rng, neurons=len(self.weights), synapses=len(self.times))
        return replace(self, weights=other.weights, delays=other.delays)

    def currents(self, base: TimeBase) -> Reals:
        """Return the currents of the hidden neurons."""
        return reference_currents(self.times, self.weights, self.delays, base.read_time, base.tau)

    def run(self) -> tuple[Response, Response]:
        """Return the responses of the hidden layer and of the output neuron."""
        return run_all([self])[0]

    def difference(self, fr: float) -> float:
        """Return the output neuron's relative change in f when the hidden layer is reduced."""
        (_, before), (_, after) = run_all([self, self.reduced(fr)])
        return difference(before, after)


def run_all(experiments: Sequence[Experiment]) -> list[tuple[Response, Response]]:
    """Run several experiments, stepping their neurons together for speed."""
    hidden = _respond_all([(each.times, each.weights, each.delays) for each in experiments])
    outputs = _respond_all(
        [
            (response.frequencies * _MS_PER_FREQUENCY, each.output_weights, each.output_delays)
            for each, response in zip(experiments, hidden, strict=True)
        ]
    )
    return list(zip(hidden, outputs, strict=True))
