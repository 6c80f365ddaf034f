# SPDX-License-Identifier: Apache-2.0
"""The cover points of `nc_resnn` that only a build with `FORWARD` can reach."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from neurocores.fixed import Ints
from neurocores.resnn import ResnnBuild
from neurocores.resnn.formats import SILENT
from neurocores.resnn.forward import ELAPSED, MAX_SHIFT, SPECTRUM, ForwardLayer
from neurocores.resnn.narrow_neuron import COUNT, LEVEL, RECOVERY, narrow_states
from neurocores_tb.env import Bin, Observation, Point
from neurocores_tb.resnn.networks import Outline, room


@dataclass(frozen=True, eq=False)
class ForwardRun:
    build: ResnnBuild
    layer: ForwardLayer
    times: Ints

    def elapsed(self, low: float, high: float) -> bool:
        """Return whether a spike came this long before the read time, in units of tau."""
        elapsed = ELAPSED.decode(self.layer.elapsed(self.times[self.times != SILENT]))
        return bool(((low <= elapsed) & (elapsed < high)).any())

    @property
    def currents(self) -> Ints:
        return self.layer.currents(self.times)

    @property
    def orders(self) -> int:
        return self.layer.order_counts[1]


def holds_orders(build: ResnnBuild, orders: int, rows: int = 1) -> bool:
    return orders > 0 and room(build, [Outline(orders, kept=orders, rows=rows)]) > 0


def saturating(build: ResnnBuild) -> bool:
    """Return whether kernels can add up to more than the spectrum's format holds."""
    return room(build, [Outline(1024)]) > 0


KERNEL = Point(
    "kernel",
    "Where a spike falls in the kernel's table",
    (
        Bin("silent", lambda run: SILENT in run.times),
        Bin("late", lambda run: run.elapsed(-np.inf, 0)),
        Bin("rising", lambda run: run.elapsed(0, 1)),
        Bin("falling", lambda run: run.elapsed(1, 9)),
        Bin("beyond the table", lambda run: run.elapsed(9, np.inf)),
    ),
)

ORDERS = Point(
    "orders",
    "The orders of a pass, against LANES",
    (
        Bin("fewer", lambda run: run.orders < run.build.lanes, lambda build: build.lanes > 1),
        Bin(
            "a multiple",
            lambda run: run.orders % run.build.lanes == 0,
            lambda build: holds_orders(build, build.lanes),
        ),
        Bin(
            "more, with a remainder",
            lambda run: run.orders > run.build.lanes and run.orders % run.build.lanes,
            lambda build: build.lanes > 1 and holds_orders(build, build.lanes + 1),
        ),
        Bin(
            "more, in the second pass",
            lambda run: run.layer.order_counts[0] > run.build.lanes,
            lambda build: holds_orders(build, build.lanes + 1, rows=build.lanes + 1),
        ),
    ),
)

LEVELS = Point(
    "level",
    "A checked current, as the narrow neuron takes it",
    (
        Bin("under the low clamp", lambda run: run.currents.min() < run.layer.clamp[0]),
        Bin("over the high clamp", lambda run: run.currents.max() > run.layer.clamp[1]),
        Bin("saturated high", lambda run: run.currents.max() == LEVEL.max),
        Bin("saturated low", lambda run: run.currents.min() == LEVEL.min),
        Bin("no shift", lambda run: run.layer.shift == 0),
        Bin(
            "the longest shift",
            lambda run: run.layer.shift == MAX_SHIFT,
            lambda b: b.scale_frac > 10,
        ),
        Bin(
            "of a saturated spectrum",
            lambda run: run.layer.spectrum(run.times).max() == SPECTRUM.max,
            saturating,
        ),
    ),
)

NARROW_NEURON = Point(
    "narrow neuron",
    "What happened to a layer's neurons",
    (
        Bin("one step", lambda states: len(states) == 1),
        Bin("255 steps", lambda states: len(states) == COUNT.max),
        Bin("x saturates", lambda states: np.isin(states[:, 0], [LEVEL.min, LEVEL.max]).any()),
        Bin(
            "y saturates", lambda states: np.isin(states[:, 1], [RECOVERY.min, RECOVERY.max]).any()
        ),
    ),
)

FORWARD_PLAN = tuple(
    each.only_if(lambda build: build.forward) for each in (KERNEL, ORDERS, LEVELS, NARROW_NEURON)
)


def observe_forward(run: ForwardRun) -> Iterator[Observation]:
    yield from ((point, run) for point in (KERNEL, LEVELS))
    if run.layer.kernels(run.times).any():
        yield ORDERS, run
    clamped = run.currents.clip(*run.layer.clamp)
    yield NARROW_NEURON, np.array(list(narrow_states(run.layer.neuron, clamped)))
