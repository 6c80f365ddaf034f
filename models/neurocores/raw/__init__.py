# SPDX-License-Identifier: Apache-2.0
"""The integer model of `nc_scaler`, which turns a sensor's own integers into a core's samples."""

from neurocores.raw.build import ScalerBuild
from neurocores.raw.entry import MISSING
from neurocores.raw.scaler import FAR_OUTSIDE, RawScaler

__all__ = ["FAR_OUTSIDE", "MISSING", "RawScaler", "ScalerBuild"]
