# SPDX-License-Identifier: Apache-2.0
"""The parameters of `nc_lvq`."""

from dataclasses import dataclass

from neurocores.build import CoreBuild, parameter

MAX_SIZE = 1024  # of dimensions, and of prototypes


@dataclass(frozen=True, kw_only=True)
class LvqBuild(CoreBuild):
    dimensions: int = parameter(7, 1, MAX_SIZE, "maximum features in a sample")
    prototypes: int = parameter(8, 1, MAX_SIZE, "maximum prototypes")
    width: int = parameter(16, 2, 16, "bits of a feature")
    lanes: int = parameter(3, 1, 64, "prototypes compared at a time")
    learn: int = parameter(1, 0, 1, "0 leaves learning out")

    @property
    def sample_bytes(self) -> int:
        return 2 * (1 + self.dimensions)
