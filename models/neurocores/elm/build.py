# SPDX-License-Identifier: Apache-2.0
"""The parameters of `nc_elm`, and the formats that are the same in every build."""

from dataclasses import dataclass

from neurocores.build import CoreBuild, parameter
from neurocores.fixed import Format
from neurocores.registers import WORD_BITS

MAX_INPUTS = 1024
MAX_NEURONS = 2048
MAX_OUTPUTS = 512
MAX_POWER = 7  # of two, in an input weight
MAX_SHIFT = 15  # of ReLU's result

OUTPUT = Format(32)  # an intercept too


def bias_format(inputs: int, input_w: int) -> Format:
    """Return a format that holds any weighted sum of the inputs, limited to one bus word."""
    return Format(min(input_w + MAX_POWER + inputs.bit_length(), WORD_BITS))


@dataclass(frozen=True, kw_only=True)
class ElmBuild(CoreBuild):
    inputs: int = parameter(5, 1, MAX_INPUTS, "maximum features in a sample")
    neurons: int = parameter(10, 1, MAX_NEURONS, "maximum hidden neurons")
    outputs: int = parameter(5, 1, MAX_OUTPUTS, "maximum outputs")
    lanes: int = parameter(3, 1, 64, "neurons computed in parallel")
    taps: int = parameter(2, 1, 16, "inputs that each lane takes per cycle")
    relu: int = parameter(1, 0, 1, "1: ReLU, with a multiplier a lane; 0: the step, with none")
    input_w: int = parameter(12, 2, 16, "bits of a feature")
    hidden_w: int = parameter(12, 2, 16, "bits of ReLU's result")
    weight_w: int = parameter(16, 2, 16, "bits of an output weight")

    @property
    def sample_bytes(self) -> int:
        return 2 * self.inputs
