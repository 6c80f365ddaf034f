# SPDX-License-Identifier: Apache-2.0
"""The parameters of `nc_resnn` and of its blocks."""

from dataclasses import dataclass
from math import prod

from neurocores.build import Build, CoreBuild, parameter
from neurocores.errors import InputError
from neurocores.fixed import Format
from neurocores.resnn.formats import MAX_SYNAPSES, TIME
from neurocores.storable import Storable

MAX_NEURONS = 4096
MAX_LAYERS = 16
SERIAL_CYCLES = 33
SLOTS, SERIAL_SLOTS = 8, 6  # the neurons that share one neuron unit, a step of each in turn
NARROW_SLOTS, LANES_PER_UNIT = 5, 4  # with FORWARD


@dataclass(frozen=True, kw_only=True)
class Precision(Build, Storable):
    """The widths of the inverse DCT. The defaults replay the thesis; training needs fewer bits."""

    coef_w: int = parameter(18, 2, 22, "bits of the widest coefficient code")
    mean_frac: int = parameter(6, 0, 8, "fraction bits of a tail mean, in steps of the code")
    basis_frac: int = parameter(17, 8, 20, "fraction bits of the DCT basis")
    scale_frac: int = parameter(20, 8, 24, "fraction bits of the coefficient scale")

    @property
    def precision(self) -> "Precision":
        """Return only the four widths, without the fields of a subclass."""
        return Precision(
            coef_w=self.coef_w,
            mean_frac=self.mean_frac,
            basis_frac=self.basis_frac,
            scale_frac=self.scale_frac,
        )

    @property
    def coef(self) -> Format:
        return Format(self.coef_w)

    @property
    def mean(self) -> Format:
        return Format(self.coef_w + self.mean_frac, self.mean_frac)

    @property
    def cosine(self) -> Format:
        return Format(self.basis_frac + 1, self.basis_frac, signed=False)

    @property
    def basis_sum(self) -> Format:
        """Return the format of a sum of basis values, whose magnitude is at most sqrt(N)."""
        return Format(self.basis_frac + 6, self.basis_frac)

    @property
    def point(self) -> Format:
        """Return the format of a restored value before scaling: up to sqrt(N) times a code."""
        return Format(self.coef_w + 6 + 8, 8)

    @property
    def scale(self) -> Format:
        return Format(self.scale_frac + 6, self.scale_frac, signed=False)


@dataclass(frozen=True, kw_only=True)
class UnpairBuild(Build):
    width: int = parameter(24, 1, 32, "bits of x and of y; a word has twice as many")


@dataclass(frozen=True, kw_only=True)
class SynapseBuild(Build):
    synapses: int = parameter(16, 1, MAX_SYNAPSES, "maximum synapses in one sum")


@dataclass(frozen=True, kw_only=True)
class IzhikevichBuild(Build):
    tag_w: int = parameter(8, 3, 16, "bits of the tag that identifies a neuron in flight")


@dataclass(frozen=True, kw_only=True)
class IdctBuild(Precision):
    synapses: int = parameter(20, 1, MAX_SYNAPSES, "maximum points in a row")
    rows: int = parameter(
        1, 1, MAX_SYNAPSES, "maximum rows of an image; 1 leaves the 2-D logic out"
    )
    lanes: int = parameter(3, 1, 64, "points that the inverse DCT restores at once")


@dataclass(frozen=True, kw_only=True)
class ResnnBuild(CoreBuild, IdctBuild):
    synapses: int = parameter(20, 1, MAX_SYNAPSES, "maximum N: the synapses of one neuron")
    lanes: int = parameter(3, 1, 64, "points, or with `FORWARD` orders, transformed at once")
    columns: int = parameter(MAX_SYNAPSES, 1, MAX_SYNAPSES, "maximum inputs in one row of a sample")
    neurons: int = parameter(12, 1, MAX_NEURONS, "maximum neurons, all layers together")
    layers: int = parameter(2, 1, MAX_LAYERS, "maximum layers")
    words: int = parameter(512, 1, 131072, "32-bit words that hold the paired coefficients")
    neuron_units: int = parameter(
        1, 1, 16, "neuron steps per cycle; with `FORWARD`, for each 4 lanes"
    )
    serial: int = parameter(0, 0, 1, "1: no DSP and fewer registers, at 1/33 of the speed")
    forward: int = parameter(0, 0, 1, "1: transform a layer's inputs, and restore no weight")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.serial and self.forward:
            raise InputError("SERIAL is 1, but it is only for the inverse DCT, and FORWARD is 1")

    @property
    def sample_bytes(self) -> int:
        return prod(self.largest_sample) * TIME.width // 8

    @property
    def largest_sample(self) -> tuple[int, int]:
        """Return the rows and columns of the largest sample that the build accepts."""
        rows = range(1, self.rows + 1)
        return max(((each, min(self.columns, self.synapses // each)) for each in rows), key=prod)

    @property
    def slots(self) -> int:
        return NARROW_SLOTS if self.forward else SERIAL_SLOTS if self.serial else SLOTS

    @property
    def units(self) -> int:
        """Return the number of neuron units."""
        return self.neuron_units * (-(-self.lanes // LANES_PER_UNIT) if self.forward else 1)

    @property
    def stage_cycles(self) -> int:
        """Return the cycles that each stage of arithmetic takes."""
        return SERIAL_CYCLES if self.serial else 1

    @property
    def longest_row(self) -> int:
        """Return the maximum number of inputs in one row of a sample."""
        return min(self.columns, self.synapses)

    @property
    def table_depth(self) -> int:
        """Return the depth of the basis tables, which have an entry per column of each layer.

        With `FORWARD`, the entries for the rows of an image are in the same table.
        """
        rows = self.rows if self.forward and self.rows > 1 else 0
        return min(self.layers * self.synapses, self.longest_row + self.neurons) + rows
