# SPDX-License-Identifier: Apache-2.0
"""The testbenches of `nc_resnn` and its blocks."""

from neurocores_tb.resnn.core import NC_RESNN
from neurocores_tb.resnn.idct import NC_IDCT
from neurocores_tb.resnn.izhikevich import NC_IZHIKEVICH
from neurocores_tb.resnn.synapse import NC_SYNAPSE
from neurocores_tb.resnn.unpair import NC_UNPAIR

TOPLEVELS = (NC_RESNN, NC_UNPAIR, NC_IDCT, NC_SYNAPSE, NC_IZHIKEVICH)
