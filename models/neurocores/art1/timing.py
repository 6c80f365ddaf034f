# SPDX-License-Identifier: Apache-2.0
"""The cycles that `nc_art1` takes, with no stalls."""

from math import gcd

from neurocores.art1.build import Art1Build, pieces, row_pieces
from neurocores.art1.model import RESULT
from neurocores.art1.search import Search

COMPARE_CYCLES = 2
_QUICK_COUNT_BITS = 128  # more than these take a third cycle to count
_FIXED_LATENCY = 18  # the shell, the gearboxes, the intake and the result queue


def _read_cycles(build: Art1Build) -> int:
    return 1 if build.groups * build.slices == 1 else 2


def count_cycles(bits: int) -> int:
    """Return the cycles that the core takes to count the ones among this many bits."""
    return 2 if bits <= _QUICK_COUNT_BITS else 3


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
    cycles = (groups - 1) * max(slices, COMPARE_CYCLES) + slices
    if search.update:
        cycles = search.passes * (cycles + search_latency(build))
        cycles += slices + _read_cycles(build) if search.writes else 1
    return max(cycles, stream_cycles(build, inputs))


def latency(build: Art1Build) -> int:
    """Return the maximum cycles that a run takes on top of those of its samples."""
    return _FIXED_LATENCY + search_latency(build) + 2 * stream_cycles(build, build.inputs)
