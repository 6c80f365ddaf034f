# SPDX-License-Identifier: Apache-2.0
"""The coverage plan of `nc_elm`."""

from collections.abc import Callable
from dataclasses import dataclass

from neurocores.elm import ElmBuild, ElmModel
from neurocores.elm.build import MAX_POWER, MAX_SHIFT, OUTPUT, bias_format
from neurocores.fixed import Format, Ints, round_shift
from neurocores_tb.env import Bin, Point


@dataclass(frozen=True, eq=False)
class ElmPass:
    """The intermediate values of one sample's forward pass."""

    build: ElmBuild
    model: ElmModel
    features: Ints  # before saturation
    sums: Ints
    activations: Ints
    totals: Ints  # before saturation

    @property
    def used_sums(self) -> Ints:
        """Return the sums of the neurons that reach an output."""
        return self.sums[self.model.output_weights.any(axis=1)]

    @property
    def rounded(self) -> Ints:
        """Return `used_sums` as ReLU has rounded them, before saturation."""
        return round_shift(self.used_sums, self.model.shift)

    @property
    def top(self) -> int:
        """Return the largest activation."""
        return (1 << self.build.hidden_w) - 1 if self.build.relu else 1

    @property
    def weight(self) -> Format:
        return Format(self.build.weight_w)

    @property
    def outputs(self) -> Ints:
        return OUTPUT.saturate(self.totals)

    def has_fraction(self, offset: int) -> bool:
        """Return whether an unsaturated ReLU result was rounded from a tie plus `offset`."""
        half = (1 << self.model.shift) >> 1
        inside = self.used_sums[(self.used_sums > 0) & (self.rounded <= self.top)]
        return half > 1 and half + offset in inside % (2 * half)

    def reaches_sum(self, sign: int) -> bool:
        """Return whether all inputs of the build, and the bias, drive a sum to its extreme."""
        inputs, input_w = self.build.inputs, self.build.input_w
        bias = bias_format(inputs, input_w)
        limit = inputs << (input_w - 1 + MAX_POWER)
        return (limit + bias.max if sign > 0 else bias.min - limit) in self.used_sums

    def reaches_share(self, weight: int) -> bool:
        """Return whether all neurons of the build are fully on, with this weight to an output."""
        return self.build.neurons * self.top * weight in self.totals - self.model.intercepts


def _fills(build: ElmBuild) -> bool:
    """Return whether one input and a bias can give the largest activation."""
    return not build.relu or bias_format(1, build.input_w).max >> build.hidden_w > 0


def _relu(label: str, hit: Callable[[ElmPass], object], *, top: bool = False) -> Bin:
    return Bin(label, hit, lambda build: build.relu and (not top or _fills(build)))


def _several(build: ElmBuild) -> bool:
    return build.outputs > 1


def _group_period(cycles: int) -> Bin:
    """Return the bin of a group period. Up to 3 cycles, a total is not yet back in its RAM."""
    return Bin(
        f"a group every {cycles}",
        lambda s: s.model.neurons > s.build.lanes and s.model.group_cycles(s.build) == cycles,
        lambda build: build.neurons > build.lanes and build.outputs >= cycles,
    )


HIDDEN = Point(
    "hidden",
    "The sums of the neurons",
    (
        Bin("the largest", lambda s: s.reaches_sum(1)),
        Bin("the smallest", lambda s: s.reaches_sum(-1)),
        Bin("a weight of 1", lambda s: 1 in s.model.input_weights * (s.features != 0)),
        Bin("a weight of 128", lambda s: 128 in s.model.input_weights * (s.features != 0)),
        Bin("a weight of -128", lambda s: -128 in s.model.input_weights * (s.features != 0)),
        Bin(
            "a feature saturates",
            lambda s: abs(s.features).max() > 1 << (s.build.input_w - 1),
            lambda build: build.input_w < 16,
        ),
    ),
)

ACTIVATION = Point(
    "activation",
    "The activation of a neuron that reaches an output",
    (
        Bin("a sum of -1", lambda s: -1 in s.used_sums),
        Bin("a sum of 0", lambda s: 0 in s.used_sums),
        Bin("a sum of 1", lambda s: 1 in s.used_sums),
        _relu("a tie", lambda s: s.has_fraction(0)),
        _relu("just below a tie", lambda s: s.has_fraction(-1)),
        _relu("exactly the top", lambda s: s.top in s.rounded, top=True),
        _relu("just over the top", lambda s: s.top + 1 in s.rounded, top=True),
        _relu("shift 0", lambda s: s.model.shift == 0 and s.activations.any()),
        _relu("shift 15", lambda s: s.model.shift == MAX_SHIFT and (s.used_sums > 0).any()),
    ),
)

OUTPUTS = Point(
    "outputs",
    "The outputs of a result",
    (
        Bin("all on at the maximum weight", lambda s: s.reaches_share(s.weight.max), _fills),
        Bin("all on at the minimum weight", lambda s: s.reaches_share(s.weight.min), _fills),
        Bin("saturates high", lambda s: s.totals.max() > OUTPUT.max),
        Bin("saturates low", lambda s: s.totals.min() < OUTPUT.min),
        Bin("the first wins", lambda s: len(s.totals) > 1 and s.outputs.argmax() == 0, _several),
        Bin("the last wins", lambda s: 0 < s.outputs.argmax() == len(s.totals) - 1, _several),
        Bin("a tie", lambda s: (s.outputs == s.outputs.max()).sum() > 1, _several),
    ),
)

SIZE = Point(
    "size",
    "The sizes of the model, and its cycles per group",
    (
        Bin("one input", lambda s: s.model.inputs == 1),
        Bin("one neuron", lambda s: s.model.neurons == 1),
        Bin("one output", lambda s: s.model.outputs == 1),
        Bin(
            "full",
            lambda s: all(
                getattr(s.model, size) == getattr(s.build, size)
                for size in ("inputs", "neurons", "outputs")
            ),
        ),
        Bin(
            "neurons that LANES divides",
            lambda s: s.model.neurons % s.build.lanes == 0,
            lambda build: build.neurons >= build.lanes,
        ),
        Bin(
            "more than LANES, with a remainder",
            lambda s: s.model.neurons > s.build.lanes and s.model.neurons % s.build.lanes,
            lambda build: build.neurons > build.lanes > 1,
        ),
        Bin(
            "more inputs than TAPS, with a remainder",
            lambda s: s.model.inputs > s.build.taps and s.model.inputs % s.build.taps,
            lambda build: build.inputs > build.taps > 1,
        ),
        Bin(
            "limited by the inputs",
            lambda s: s.model.group_cycles(s.build) > s.model.outputs,
            lambda build: build.inputs > build.taps,
        ),
        *(_group_period(cycles) for cycles in (1, 2, 3, 4)),
    ),
)

PLAN = (HIDDEN, ACTIVATION, OUTPUTS, SIZE)
