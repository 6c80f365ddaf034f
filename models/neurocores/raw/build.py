# SPDX-License-Identifier: Apache-2.0
"""The parameters of `nc_scaler`."""

from dataclasses import dataclass

from neurocores.build import Build, parameter

MAX_WORDS = 1 << 17
MAX_CORE_BYTES = 0xFFFF


@dataclass(frozen=True, kw_only=True)
class ScalerBuild(Build):
    data_w: int = parameter(16, 8, 2048, "width of `tdata` on all four streams", step=8)
    core_bytes: int = parameter(
        32, 1, MAX_CORE_BYTES, "bytes of the longest sample that the core's build takes"
    )
    words: int = parameter(256, 4, MAX_WORDS, "maximum words of the table")
    span_w: int = parameter(32, 16, 32, "bits that hold the width of a raw range", step=16)
    thermometers: int = parameter(1, 0, 1, "1: it can pack codes as thermometers or bits")
    spikes: int = parameter(1, 0, 1, "1: it can turn codes into spike times")
