# SPDX-License-Identifier: Apache-2.0
"""The testbenches of the blocks that join a core to a sensor, a CPU or a board."""

from neurocores_tb.env import Toplevel
from neurocores_tb.system.batch import NC_BATCH
from neurocores_tb.system.link import NC_LINK
from neurocores_tb.system.port import NC_PORT
from neurocores_tb.system.scaler import NC_SCALER

TOPLEVELS: tuple[Toplevel, ...] = (NC_SCALER, NC_PORT, NC_BATCH, NC_LINK)
