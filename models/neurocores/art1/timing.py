# SPDX-License-Identifier: Apache-2.0
"""The cycles that `nc_art1` takes, with no stalls."""

from math import gcd

from neurocores.art1.build import Art1Build, pieces, row_pieces
from neurocores.art1.model import RESULT
from neurocores.art1.search import Search

COMPARE_CYCLES = 2
_PART_BITS = 8  # a count takes this many bits in its first cycle,
_FAN_IN = 4  # and adds this many sums in each later one
_FIXED_LATENCY = 18  # the shell, the gearboxes, the intake without its count, and the result queue


def _read_cycles(build: Art1Build) -> int:
    return 1 if build.groups * build.slices == 1 else 2


def count_cycles(bits: int) -> int:
    """Return the cycles that the core takes to count the ones among this many bits."""
    return 1 if bits <= _PART_BITS else 1 + count_cycles(pieces(bits, _FAN_IN))


def search_latency(build: Art1Build) -> int:
    """Return the cycles from the last step of a pass until its best template is known."""
    count = count_cycles((1 + build.complement) * build.slice_w)
    compares = (build.lanes - 1).bit_length() + (build.groups > 1)
    return _read_cycles(build) + count + COMPARE_CYCLES * compares


def stream_cycles(build: Art1Build, inputs: int) -> int:
    """Return the cycles to receive a sample or to send its result, whichever is slower."""
    cells = row_pieces(inputs, build.data_w) * build.data_w // gcd(build.data_w, build.slice_w)
    return max(cells, pieces(8 * RESULT.itemsize, build.data_w))


def sample_cycles(build: Art1Build, inputs: int, search: Search) -> int:
    """Return the maximum cycles that one sample adds to a run."""
    slices, groups = row_pieces(inputs, build.slice_w), pieces(len(search.sizes), build.lanes)
    cycles = groups * slices
    if search.update:
        restarts = search.passes - 1  # a cycle each
        cycles = search.passes * (cycles + search_latency(build)) + restarts
        cycles += slices + _read_cycles(build) if search.writes else 1
    return max(cycles, stream_cycles(build, inputs))


def latency(build: Art1Build) -> int:
    """Return the maximum cycles that a run takes on top of those of its samples."""
    pipeline = _FIXED_LATENCY + count_cycles(build.slice_w) + search_latency(build)
    return pipeline + 2 * stream_cycles(build, build.inputs)
