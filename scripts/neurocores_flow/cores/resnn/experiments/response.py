# SPDX-License-Identifier: Apache-2.0
"""What compression does to a response: the thesis's Tables 5.7, 5.8 and 5.14, and two controls."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.fft import dct

from neurocores.fixed import Reals
from neurocores.resnn import MILLISECONDS, THESIS, compress
from neurocores.resnn.experiment import Experiment, difference, respond, run_all
from neurocores_flow.reports.findings import Findings, Table
from neurocores_flow.reproduce.context import SEED, ExperimentContext


@dataclass(frozen=True)
class Reduction:
    """A row of the thesis's Table 5.7 or 5.8."""

    fr: int
    kept: int
    frequency: float
    energies: tuple[float, float]  # % that is kept, of the weights and of the delays


@dataclass(frozen=True)
class PublishedNeuron:
    table: str
    synapses: int
    current: float  # the thesis gives none; this one has its spikes and its f
    spikes: int
    frequency: float
    reductions: tuple[Reduction, ...]


TABLE_5_7 = PublishedNeuron(
    "5.7",
    synapses=40,
    current=69,
    spikes=61,
    frequency=85.5777,
    reductions=(
        Reduction(2, 20, 85.3435, (98.14, 90.52)),
        Reduction(4, 10, 85.5777, (91.17, 89.53)),
        Reduction(6, 6, 85.5777, (95.31, 92.23)),
        Reduction(8, 5, 85.5777, (97.02, 92.58)),
        Reduction(10, 4, 85.5777, (96.04, 96.40)),
    ),
)
TABLE_5_8 = PublishedNeuron(
    "5.8",
    synapses=495,
    current=887,
    spikes=415,
    frequency=471.5663,
    reductions=(
        Reduction(2, 247, 471.9551, (96.87, 90.71)),
        Reduction(4, 123, 471.5663, (91.14, 97.11)),
        Reduction(6, 82, 471.5663, (92.99, 94.77)),
        Reduction(8, 61, 471.5663, (92.12, 92.77)),
        Reduction(10, 49, 471.9551, (91.50, 94.45)),
    ),
)

# Bands of the change in f, by their upper edges, and the share of the thesis's runs in each.
_BANDS = {
    "none": 0,
    "0 to 0.1%": 0.001,
    "0.1 to 0.3%": 0.003,
    "0.3 to 0.4%": 0.004,
    "0.4 to 1%": 0.01,
    "over 1%": np.inf,
}
_TABLE_5_14 = ("99.12%", "0.37%", "", "0.51%", "", "0%")  # the first is what the others leave

_NEURONS = range(2, 101)  # as in its listing B.4
_SYNAPSES = range(200, 501)  # from the least that the strongest reduction allows, to Table 5.15's
_FACTORS = range(10, 201, 10)
_TRIALS_AT_A_TIME = 100  # bounds the potentials in memory

_TREATMENTS: dict[str, Callable[[Experiment, np.random.Generator], Experiment]] = {
    "compressed": lambda network, rng: network.reduced(rng.choice(_FACTORS)),
    "DC only": lambda network, rng: network.flattened(),
    "unrelated": Experiment.redrawn,
}


def single_neurons(context: ExperimentContext) -> Findings:
    header = (
        "fr",
        "K, thesis",
        "K, ours",
        "f, thesis",
        "f, ours",
        "energy, thesis",
        "energy, ours",
    )
    for published in (TABLE_5_7, TABLE_5_8):
        drawn = Experiment.draw(np.random.default_rng(SEED), neurons=1, synapses=published.synapses)
        gain = published.current / drawn.currents(THESIS)[0]
        neuron = replace(drawn, weights=drawn.weights * gain)
        before = respond(neuron.times, neuron.weights, neuron.delays)
        title = (
            f"Table {published.table}: a neuron of {published.synapses} synapses; "
            f"{published.spikes} spikes in the thesis, {before.counts[0]} in ours"
        )
        frequencies = (f"{f:.4f}" for f in (published.frequency, before.frequencies[0]))
        rows = [("none", "", "", *frequencies, "", ""), *_reductions(neuron, published)]
        yield Table(f"resnn_{published.table.replace('.', '_')}", title, header, rows)


def _reductions(neuron: Experiment, published: PublishedNeuron) -> Iterator[tuple[str, ...]]:
    squares = dct(np.r_[neuron.weights, neuron.delays], norm="ortho") ** 2
    responses = run_all([neuron.reduced(row.fr) for row in published.reductions])
    for row, (after, _) in zip(published.reductions, responses, strict=True):
        kept = compress(neuron.weights, row.fr).kept
        energies = 100 * squares[:, :kept].sum(axis=1) / squares.sum(axis=1)
        yield (
            *map(str, (row.fr, row.kept, kept)),
            *(f"{f:.4f}" for f in (row.frequency, after.frequencies[0])),
            *("{:.1f}%, {:.1f}%".format(*side) for side in (row.energies, energies)),
        )


def protocol_and_controls(context: ExperimentContext, trials: int = 2000) -> Findings:
    rng, parts = np.random.default_rng(SEED), []
    for start in range(0, trials, _TRIALS_AT_A_TIME):
        context.notify(f"network {start} of {trials}")
        parts.append(_trials(rng, min(_TRIALS_AT_A_TIME, trials - start)))
    shares: list[tuple[str, ...]] = [("thesis", *_TABLE_5_14)]
    scores = []
    for name, measures in zip(_TREATMENTS, np.concatenate(parts, axis=1), strict=True):
        changes, likeness, current_errors = measures.T
        bands = np.bincount(np.searchsorted([*_BANDS.values()], changes), minlength=len(_BANDS))
        shares.append((name, *(f"{count / trials:.2%}" for count in bands)))
        accuracy = (f"{1 - changes.mean():.3%}", f"{1 - changes.max():.2%}")
        scores.append((name, *accuracy, f"{likeness.mean():.1%}", f"{current_errors.mean():.1%}"))
    title = f"Table 5.14: runs by the change in the output's f; ours are {trials:,} networks"
    yield Table("resnn_5_14", title, ("hidden layer", *_BANDS), shares)
    yield Table(
        "resnn_controls",
        "The thesis's accuracy on the same networks, and what it does not see",
        (
            "hidden layer",
            "mean accuracy",
            "least",
            "weights' variance kept",
            "current error, 14 ms",
        ),
        scores,
    )


def _trials(rng: np.random.Generator, count: int) -> Reals:
    """Return the change in f and the two `_damage` measures, as [treatment, network, measure]."""
    networks = [
        Experiment.draw(rng, neurons=rng.choice(_NEURONS), synapses=rng.choice(_SYNAPSES))
        for _ in range(count)
    ]
    before, measures = run_all(networks), []
    for treat in _TREATMENTS.values():
        treated = [treat(network, rng) for network in networks]
        changes = [
            abs(difference(a[1], b[1])) for a, b in zip(before, run_all(treated), strict=True)
        ]
        measures.append(np.c_[changes, list(map(_damage, networks, treated))])
    return np.array(measures)


def _damage(network: Experiment, treated: Experiment) -> tuple[float, float]:
    """Return the weights' R², and a hidden current's mean error under a kernel that curves."""
    error = ((treated.weights - network.weights) ** 2).mean() / network.weights.var(axis=1).mean()
    currents = treated.currents(MILLISECONDS) / network.currents(MILLISECONDS)
    return 1 - error, abs(currents - 1).mean()
