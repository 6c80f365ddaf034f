# SPDX-License-Identifier: Apache-2.0
"""The coverage plan of `nc_resnn`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from neurocores.fixed import Ints
from neurocores.resnn import Network, ResnnBuild
from neurocores.resnn.formats import CURRENT, SILENT
from neurocores.resnn.idct import Coefficients
from neurocores.resnn.image import Stored
from neurocores.resnn.network import Activity, IntegerLayer
from neurocores_tb.env import Bin, Observation, Point, labelled
from neurocores_tb.resnn.forward_plan import FORWARD_PLAN, ForwardRun, observe_forward
from neurocores_tb.resnn.networks import Outline, chain, room, widest
from neurocores_tb.resnn.plan import (
    NEURON_TYPE,
    TIME_BASE,
    SpikeArrivals,
    arrival_point,
    shape_points,
)
from neurocores_tb.resnn.stimulus import Shape


@dataclass(frozen=True, eq=False)
class LayerRun:
    build: ResnnBuild
    layer: IntegerLayer
    activity: Activity

    @property
    def neurons(self) -> int:
        return self.layer.source.neurons

    @property
    def spikes(self) -> int:
        return int((self.activity.times != SILENT).sum())

    @property
    def stored(self) -> Stored:
        return Stored.of(self.layer.weights)

    @property
    def relayed(self) -> Ints:
        return self.layer.relay(self.activity.counts)


def holds(*outlines: Outline) -> Callable[[ResnnBuild], bool]:
    return lambda build: room(build, outlines) > 0


def crowd(build: ResnnBuild) -> Outline:
    """Return a layer with one more neuron than can run at once."""
    return Outline(neurons=build.slots * build.units + 1)


WIDEST = Outline(synapses=2, neurons=2)
RELAYING = chain(1, 2, 1)
SHAPES = shape_points(lambda build, shape: holds(Outline.of(shape))(build))
ARRIVAL = arrival_point(lambda build: widest(build).synapses > 1 or holds(*RELAYING)(build))


def holds_widest(build: ResnnBuild) -> bool:
    return room(build, [WIDEST]) >= build.mean.width


NEURONS = Point(
    "neurons",
    "The number of neurons in a layer",
    (
        Bin("one", lambda run: run.neurons == 1),
        Bin("even", lambda run: run.neurons % 2 == 0, holds(Outline(neurons=2))),
        Bin("odd", lambda run: run.neurons % 2 == 1 < run.neurons, holds(Outline(neurons=3))),
        Bin(
            "more than run at once",
            lambda run: run.neurons >= crowd(run.build).neurons,
            lambda build: holds(crowd(build))(build),
        ),
    ),
)

STORAGE = Point(
    "storage",
    "What a layer keeps",
    (
        Bin("a constant delay", lambda run: not isinstance(run.layer.delays, Coefficients)),
        Bin("delays", lambda run: isinstance(run.layer.delays, Coefficients)),
        Bin("no tail", lambda run: run.stored.mean_bits == 0),
        Bin("the widest word", lambda run: run.stored.coef_bits == run.build.coef_w, holds_widest),
        Bin(
            "the widest mean",
            lambda run: run.stored.mean_bits == run.build.mean.width,
            holds_widest,
        ),
    ),
)

LANES = Point(
    "lanes",
    "The spikes into a layer, against LANES",
    (
        Bin(
            "fewer",
            lambda run: 0 < run.spikes < run.build.lanes,
            lambda build: build.lanes > 1,
        ),
        Bin(
            "a multiple",
            lambda run: run.spikes and run.spikes % run.build.lanes == 0,
            lambda build: build.longest_row >= build.lanes,
        ),
        Bin(
            "more, with a remainder",
            lambda run: run.spikes > run.build.lanes and run.spikes % run.build.lanes,
            lambda build: build.longest_row > build.lanes > 1,
        ),
    ),
)

CLAMP = Point(
    "current",
    "A checked current, with its bias",
    (
        Bin("under the low clamp", lambda run: run.activity.currents.min() < run.layer.clamp[0]),
        Bin("over the high clamp", lambda run: run.activity.currents.max() > run.layer.clamp[1]),
        Bin(
            "between the clamps",
            lambda run: (
                run.activity.currents.clip(*run.layer.clamp) == run.activity.currents
            ).any(),
        ),
        Bin("saturated high", lambda run: run.activity.currents.max() == CURRENT.max),
        Bin("saturated low", lambda run: run.activity.currents.min() == CURRENT.min),
    ),
)

RELAY = Point(
    "relay",
    "A count on its way to the next layer",
    tuple(
        Bin(label, hit, holds(*RELAYING))
        for label, hit in {
            "zero, so silent": lambda run: SILENT in run.relayed,
            "over the cap": lambda run: run.activity.counts.max() > run.layer.relay_cap,
            "the earliest time": lambda run: 0 in run.relayed,
            "the latest time": lambda run: SILENT - 1 in run.relayed,
        }.items()
    ),
)

WINNER = Point(
    "winner",
    "The output neuron with the most spikes",
    tuple(
        Bin(label, hit, holds(Outline(neurons=3)))
        for label, hit in {
            "the first": lambda counts: len(counts) > 1 and counts[0] > max(counts[1:]),
            "the last": lambda counts: len(counts) > 1 and counts[-1] > max(counts[:-1]),
            "a tie": lambda counts: max(counts) > 0 and counts.count(max(counts)) > 1,
        }.items()
    ),
)

LAYERS = Point(
    "layers",
    "The number of layers",
    (
        Bin("one", lambda layers: layers == 1),
        Bin("two", lambda layers: layers == 2, holds(*chain(1, 1, 1))),
        Bin("more", lambda layers: layers > 2, holds(*chain(1, 1, 1, 1))),
    ),
)

RESULT = Point("result", "The form of the result", labelled("counts", "with the trace"))

_OF_THE_INVERSE = (STORAGE, LANES, ARRIVAL, TIME_BASE, CLAMP)

PLAN = (
    *(*SHAPES, NEURONS, LAYERS),
    *(each.only_if(lambda build: not build.forward) for each in _OF_THE_INVERSE),
    *(NEURON_TYPE, RELAY, WINNER, RESULT, *FORWARD_PLAN),
)


def observe(
    build: ResnnBuild, network: Network, activities: list[Activity], *, trace: bool
) -> Iterator[Observation]:
    yield RESULT, "with the trace" if trace else "counts"
    yield WINNER, activities[-1].counts.tolist()
    if not trace:
        return  # counts alone say too little of what went on inside
    yield LAYERS, len(network.layers)
    for layer, activity in zip(network.layers, activities, strict=True):
        run = LayerRun(build, layer, activity)
        yield NEURONS, run
        if layer.forward:
            yield from observe_forward(ForwardRun(build, layer.forward, activity.times))
            weighed = layer.forward.kernels(activity.times).any()
        else:
            arrivals = SpikeArrivals(activity.times, layer.restored_delays, layer.source.time_base)
            yield from [(LANES, run), (CLAMP, run), (ARRIVAL, arrivals)]
            if weighed := arrivals.ages.any():
                yield from [(STORAGE, run), (TIME_BASE, arrivals)]
        if weighed:  # else no weight has reached a current
            weights = layer.source.weights
            shape = Shape(weights.synapses, weights.kept, weights.rows)
            yield from ((point, shape) for point in SHAPES)
        if activity.counts.max() > 1:
            yield NEURON_TYPE, layer.source.neuron
        if layer is not network.layers[-1]:
            yield RELAY, run
