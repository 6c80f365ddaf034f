# SPDX-License-Identifier: Apache-2.0
"""The coverage points that `nc_resnn` shares with its blocks."""

from collections.abc import Callable
from dataclasses import dataclass
from math import floor
from typing import Any

from neurocores.fixed import Ints
from neurocores.resnn import MILLISECONDS, NEURON_TYPES, THESIS, Neuron, TimeBase
from neurocores.resnn.formats import AGE, SILENT, VALUE
from neurocores.resnn.network import decay_rate
from neurocores.resnn.synapse import integer_age, integer_elapsed
from neurocores_tb.env import Bin, Point
from neurocores_tb.resnn.stimulus import REDUCTIONS, Shape, reduction_shape


def shape_points(holds: Callable[[Any, Shape], bool]) -> tuple[Point, ...]:
    """Return the points that observe a `Shape`. `holds` tells whether a build can run one."""

    def shaped(label: str, hit: Callable[[Shape], bool], example: Shape) -> Bin:
        return Bin(label, hit, lambda build: holds(build, example))

    def reduction(fr: float) -> Bin:
        def hit(shape: Shape) -> bool:
            return shape.kept == floor(shape.synapses / fr) >= 2

        return shaped(f"{fr}", hit, reduction_shape(fr))

    def prime(n: int) -> bool:
        return all(n % divisor for divisor in range(2, n))

    sizes = (
        shaped("K = 1", lambda s: s.kept == 1 < s.synapses, Shape(13, 1)),
        shaped("K = N", lambda s: s.kept == s.synapses > 1, Shape(2, 2)),
        shaped("N = 1", lambda s: s.synapses == 1, Shape(1, 1)),
        shaped("N small", lambda s: 1 < s.synapses <= 4, Shape(2, 2)),
        shaped("N odd", lambda s: s.synapses % 2 == 1 and not prime(s.synapses), Shape(9, 9)),
        shaped("N prime", lambda s: s.synapses > 4 and prime(s.synapses), Shape(13, 1)),
        shaped("N = 495", lambda s: s.synapses == 495, Shape(495, 49)),
        shaped("N = 1024", lambda s: s.synapses == 1024, Shape(1024, 1024)),
    )

    def whole(s: Shape) -> bool:
        return s.kept == s.synapses

    images = (
        shaped("square", lambda s: whole(s) and s.rows == s.columns > 2, Shape(9, 9, 3)),
        shaped("wide", lambda s: whole(s) and s.columns > s.rows + 1 > 2, Shape(10, 10, 2)),
        shaped("tall", lambda s: whole(s) and s.rows > s.columns + 1 > 2, Shape(10, 10, 5)),
        shaped("one column", lambda s: s.columns == 1 and s.kept > 2, Shape(3, 3, 3)),
        shaped(
            "with a tail",
            lambda s: min(s.rows, s.columns, s.kept) > 1 and not whole(s),
            Shape(12, 5, 3),
        ),
        shaped("28 by 28", lambda s: s.rows == s.columns == 28, Shape(784, 49, 28)),
    )
    return (
        Point("fr", "K = floor(N / fr), and is 2 or more", tuple(map(reduction, REDUCTIONS))),
        Point("shape", "Values of N and K", sizes),
        Point("image", "A 2-D transform; the first three keep every coefficient", images),
    )


@dataclass(frozen=True, eq=False)
class SpikeArrivals:
    """The spikes of one or more sums."""

    times: Ints
    delays: Ints
    time_base: TimeBase

    @property
    def elapsed(self) -> Ints:
        """Return the time from arrival to the read time, for each input that spikes."""
        read_time = VALUE.code(self.time_base.read_time, "the read time")
        return integer_elapsed(self.times, self.delays, read_time)[..., self.times != SILENT]

    @property
    def ages(self) -> Ints:
        return integer_age(self.elapsed, decay_rate(self.time_base))


def arrival_point(several: Callable[[Any], bool]) -> Point:
    """Return the arrival point. `several` tells whether a build can sum several synapses."""
    return Point(
        "arrival",
        "When a synapse's spike comes",
        (
            Bin("some silent", lambda s: 0 < (s.times == SILENT).sum() < len(s.times), several),
            Bin("all silent", lambda seen: (seen.times == SILENT).all()),
            Bin("fully decayed", lambda seen: (seen.ages == AGE.max).any()),
            Bin("in time", lambda seen: ((seen.ages > 0) & (seen.ages < AGE.max)).any()),
            Bin("at the read time", lambda seen: (seen.elapsed == 0).any()),
            Bin("late", lambda seen: (seen.elapsed < 0).any()),
        ),
    )


ARRIVAL = arrival_point(lambda build: build.synapses > 1)

TIME_BASE = Point(
    "time base",
    "The time base in which a current was checked",
    (
        Bin("thesis", lambda seen: seen.time_base == THESIS),
        Bin("milliseconds", lambda seen: seen.time_base == MILLISECONDS),
    ),
)


def _neuron_type(name: str) -> Bin:
    def constants(neuron: Neuron) -> tuple[float, ...]:
        return neuron.a, neuron.b, neuron.c, neuron.d

    return Bin(name, lambda neuron: constants(neuron) == constants(NEURON_TYPES[name]))


NEURON_TYPE = Point(
    "neuron type",
    "The type of a neuron that fired twice or more",
    tuple(map(_neuron_type, NEURON_TYPES)),
)
