# SPDX-License-Identifier: Apache-2.0
"""The parameters of `nc_art1`."""

from dataclasses import dataclass

from neurocores.build import CoreBuild, parameter

LABEL_BITS = 16
MAX_INPUTS = 2032  # with the label, the 64 bus words of a row
MAX_CATEGORIES = 1024
MAX_LANES = 64


def pieces(count: int, size: int) -> int:
    """Return how many pieces of `size` are needed to hold `count`; at least one."""
    return max(-(-count // size), 1)


def row_pieces(inputs: int, bits: int) -> int:
    """Return how many pieces of `bits` bits hold a label followed by a pattern or template."""
    return pieces(LABEL_BITS + inputs, bits)


@dataclass(frozen=True, kw_only=True)
class Art1Build(CoreBuild):
    """The HDL parameters of `nc_art1`. The defaults are the paper's size, fully parallel."""

    data_w: int = parameter(64, 8, 2048, "width of `tdata` on both streams", step=8)
    inputs: int = parameter(45, 1, MAX_INPUTS, "maximum bits of a pattern")
    categories: int = parameter(10, 1, MAX_CATEGORIES, "maximum categories")
    complement: int = parameter(1, 0, 1, "1: templates have a second half, for complement coding")
    lanes: int = parameter(10, 1, MAX_LANES, "templates compared at once")
    slice_w: int = parameter(64, 32, 512, "bits of a template compared per cycle", step=32)
    learn: int = parameter(1, 0, 1, "0 leaves learning out")

    @property
    def sample_bytes(self) -> int:
        return row_pieces(self.inputs, 8)

    @property
    def slices(self) -> int:
        return row_pieces(self.inputs, self.slice_w)

    @property
    def groups(self) -> int:
        return pieces(self.categories, self.lanes)
