# SPDX-License-Identifier: Apache-2.0
"""The parameters of `nc_mlp`."""

from dataclasses import dataclass

from neurocores.build import CoreBuild, parameter
from neurocores.fixed import Format

MAX_LAYERS = 4
MAX_NEURONS = 512  # in a layer
MAX_COLUMNS = 1024  # of a neuron: its bias, then its weights
STRIDE_EXTRA = 4  # fraction bits that a stride has beyond a weight's


def weight_format(weight_w: int) -> Format:
    """Return the format of a weight, which spans ±8."""
    return Format(weight_w, weight_w - 4)


def stride_format(weight_w: int) -> Format:
    """Return the format of a delta times the learning rate, which spans ±2."""
    return Format(weight_w + 2, weight_format(weight_w).frac + STRIDE_EXTRA)


def value_format(value_frac: int) -> Format:
    """Return the format of a feature or a neuron's value, which spans ±16."""
    return Format(5 + value_frac, value_frac)


@dataclass(frozen=True, kw_only=True)
class MlpBuild(CoreBuild):
    inputs: int = parameter(24, 1, MAX_COLUMNS - 1, "maximum features in a sample")
    hidden: int = parameter(6, 1, MAX_NEURONS, "maximum neurons in a hidden layer")
    outputs: int = parameter(3, 1, MAX_NEURONS, "maximum outputs")
    layers: int = parameter(3, 1, MAX_LAYERS, "maximum layers of weights")
    lanes: int = parameter(4, 1, 64, "multipliers: neurons computed in parallel")
    weight_w: int = parameter(16, 12, 20, "bits of a weight, which spans -8 to 8")
    value_frac: int = parameter(7, 4, 8, "fraction bits of a feature or value, which spans ±16")
    targets: int = parameter(0, 0, 1, "1: it can learn from targets, as a regressor does")
    learn: int = parameter(1, 0, 1, "0 leaves learning out")

    @property
    def sample_bytes(self) -> int:
        return 2 * (1 + self.inputs)

    def layer_capacity(self, layer: int) -> tuple[int, int]:
        """Return the rows and columns reserved for a layer. Any layer may be a model's last."""
        rows = self.outputs if layer == self.layers - 1 else max(self.hidden, self.outputs)
        return rows, 1 + (self.hidden if layer else self.inputs)
