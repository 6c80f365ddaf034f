# SPDX-License-Identifier: Apache-2.0
"""The coverage plan of `nc_mlp`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neurocores.fixed import Ints
from neurocores.mlp import ACTIVATIONS, MlpBuild, MlpModel
from neurocores.mlp.activation import SIGMOID_KNOTS, activate
from neurocores.mlp.model import MAX_RATE, LayerPass
from neurocores_tb.env import Bin, Point

# The pre-activations at which each activation turns a corner.
CORNERS = {
    "ramp": (-1, 1),
    "sigmoid": tuple(sorted({*(-SIGMOID_KNOTS).tolist(), *SIGMOID_KNOTS.tolist()})),
    "step": (0,),
    "relu": (0,),
    "linear": (0,),
}


@dataclass(frozen=True, eq=False)
class MlpRun:
    """One sample and its forward pass."""

    build: MlpBuild
    model: MlpModel
    raw: Ints  # its features, before saturation
    passes: list[LayerPass]
    label: int
    targets: Ints | None  # before saturation
    wanted: Ints | None  # the outputs that it trains towards, if it causes an update

    @property
    def z(self) -> Ints:
        """Return the outputs' pre-activations, the only ones that a result shows directly."""
        return np.asarray(self.passes[-1].z[0])

    @property
    def sizes(self) -> list[int]:
        return [self.model.inputs, *map(len, self.model.layers)]

    def ties(self, sign: int) -> bool:
        sums, half = self.passes[-1].sums, 1 << (self.model.weight.frac - 1)
        return bool(((sums % (2 * half) == half) & (np.sign(sums) == sign)).any())

    @property
    def largest_sum(self) -> int:
        weight, value = self.model.weight, self.model.value
        return self.build.inputs * weight.min * value.min + (weight.max << value.frac)


def _corner(name: str, corner: int, offset: int) -> Bin:
    def hit(run: MlpRun) -> bool:
        return (
            run.model.activations[-1] == name and (corner << run.build.value_frac) + offset in run.z
        )

    return Bin(f"{name} {('below', 'at', 'above')[offset + 1]} {corner}", hit)


def _depth(layers: int) -> Bin:
    return Bin(
        f"{layers} deep", lambda run: len(run.passes) == layers, lambda b: b.layers >= layers
    )


def _wider(build: MlpBuild) -> bool:
    return max(build.outputs, build.hidden if build.layers > 1 else 0) > build.lanes > 1


def _full(build: MlpBuild) -> list[int]:
    return [build.inputs, *[build.hidden] * (build.layers - 1), build.outputs]


SIZE = Point(
    "size",
    "The sizes of the model",
    (
        *map(_depth, range(1, 5)),
        Bin("all ones", lambda run: set(run.sizes) == {1}),
        Bin("full", lambda run: run.sizes == _full(run.build)),
        Bin(
            "more neurons than LANES, with a remainder",
            lambda run: any(n > run.build.lanes and n % run.build.lanes for n in run.sizes[1:]),
            _wider,
        ),
    ),
)

CORNER = Point(
    "corner",
    "An output's pre-activation at each corner of its activation, and one code to either side",
    tuple(
        _corner(name, corner, offset)
        for name, corners in CORNERS.items()
        for corner in corners
        for offset in (-1, 0, 1)
    ),
)

SUM = Point(
    "sum",
    "The weighted sum of a neuron",
    (
        Bin("a positive rounding tie", lambda run: run.ties(1)),
        Bin("a negative rounding tie", lambda run: run.ties(-1)),
        Bin("saturates high", lambda run: run.z.max() == run.model.value.max),
        Bin("saturates low", lambda run: run.z.min() == run.model.value.min),
        Bin("the largest there is", lambda run: run.passes[0].sums.max() == run.largest_sum),
        Bin("a feature saturates", lambda run: abs(run.raw).max() > -run.model.value.min),
    ),
)


def _winner(label: str, hit: Callable[[list[int]], bool]) -> Bin:
    return Bin(label, lambda run: len(run.z) > 1 and hit(run.z.tolist()), lambda b: b.outputs > 1)


WINNER = Point(
    "winner",
    "The output with the largest pre-activation",
    (
        _winner("the first", lambda z: z[0] > max(z[1:])),
        _winner("the last", lambda z: z[-1] > max(z[:-1])),
        _winner("a tie", lambda z: z.count(max(z)) > 1),
    ),
)


def _through(name: str) -> Bin:
    return Bin(
        f"back through {name}",
        lambda run: name in run.model.activations[:-1],
        lambda build: build.layers > 1,
    )


def _flat(run: MlpRun, layer: int) -> bool:
    """Return whether a neuron of the layer is where its activation has no slope."""
    z = run.model.value.decode(run.passes[layer].z)
    return not activate(run.model.activations[layer], z)[1].all()


def _moves_past(run: MlpRun, sign: int) -> bool:
    assert run.wanted is not None
    limit = run.model.weight.max + 1
    return any((sign * layer > limit).any() for layer in run.model.moved(run.passes, run.wanted))


UPDATE = Point(
    "update",
    "A training sample, with learning on",
    (
        *map(_through, ACTIVATIONS),
        Bin("a saturated output", lambda run: _flat(run, -1)),
        Bin(
            "a saturated hidden neuron",
            lambda run: len(run.passes) > 1 and _flat(run, 0),
            lambda build: build.layers > 1,
        ),
        Bin("rate 0", lambda run: run.model.rate == 0),
        Bin("the longest shift", lambda run: run.model.rate == MAX_RATE),
        Bin(
            "a label beyond the outputs",
            lambda run: run.targets is None and run.label >= len(run.z),
        ),
        Bin("a weight saturates high", lambda run: _moves_past(run, 1)),
        Bin("a weight saturates low", lambda run: _moves_past(run, -1)),
    ),
)


def _regressing(label: str, hit: Callable[[MlpRun], bool], outputs: int = 1) -> Bin:
    return Bin(label, hit, lambda build: build.targets == 1 and build.outputs >= outputs)


def _target_past(run: MlpRun, sign: int) -> bool:
    if run.targets is None or run.wanted is None:
        return False
    return bool((sign * (run.targets - run.wanted) > 0).any())


def _error_past(run: MlpRun, sign: int) -> bool:
    if run.wanted is None:
        return False
    outputs = run.model.backward(run.passes, run.wanted)[-1]
    return bool((sign * (outputs.totals - outputs.errors) > 0).any())


TARGETS = Point(
    "targets",
    "A sample for a model that learns from targets",
    (
        _regressing(
            "none, with learning on", lambda run: run.targets is None and run.model.learning
        ),
        _regressing("not learnt", lambda run: run.targets is not None and run.wanted is None),
        _regressing("one", lambda run: run.wanted is not None and len(run.wanted) == 1),
        _regressing(
            "as many as OUTPUTS",
            lambda run: run.wanted is not None and len(run.wanted) == run.build.outputs,
            outputs=2,
        ),
        _regressing("saturates high", lambda run: _target_past(run, 1)),
        _regressing("saturates low", lambda run: _target_past(run, -1)),
        _regressing("its error saturates high", lambda run: _error_past(run, 1)),
        _regressing("its error saturates low", lambda run: _error_past(run, -1)),
    ),
)

# Without learning, only the common tests and `LearningLeftOut` run.
_POINTS = (SIZE, CORNER, SUM, WINNER, UPDATE, TARGETS)
PLAN = tuple(each.only_if(lambda build: build.learn) for each in _POINTS)
