# SPDX-License-Identifier: Apache-2.0
"""The parameters of `nc_bnn`, and the sizes that are the same in every build."""

from dataclasses import dataclass

from neurocores.build import CoreBuild, parameter

MAX_SIDE = 255  # of an image, in pixels
MAX_WORDS = 16384  # in the sample buffer or the feature maps; rows of weights too

BLOCK = 64  # channels in a word of a feature map, and neurons in a row of weights
INPUT_WORD_BYTES = 3  # in a word of the sample buffer
MIN_SUM_W = 16


@dataclass(frozen=True, kw_only=True)
class BnnBuild(CoreBuild):
    layers: int = parameter(4, 1, 64, "maximum layers")
    input_words: int = parameter(64, 1, MAX_WORDS, "3-byte words that hold a sample")
    map_words: int = parameter(64, 1, MAX_WORDS, "64-bit words that hold the feature maps")
    rows: int = parameter(32, 2, MAX_WORDS, "rows of weights, each 64 bits for 64 neurons")
    outputs: int = parameter(10, 1, 1024, "maximum scores")
    lanes: int = parameter(4, 1, BLOCK, "neurons computed in parallel")
    sum_w: int = parameter(MIN_SUM_W, MIN_SUM_W, 32, "bits of a neuron's accumulator")

    @property
    def sample_bytes(self) -> int:
        return INPUT_WORD_BYTES * self.input_words

    @property
    def passes(self) -> int:
        """The number of passes in which the lanes compute a block of 64 neurons."""
        return -(-BLOCK // self.lanes)
