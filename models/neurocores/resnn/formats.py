# SPDX-License-Identifier: Apache-2.0
"""The number formats that no parameter changes. rtl/resnn/nc_resnn_pkg.sv has the same."""

from neurocores.fixed import Format

MAX_SYNAPSES = 1024

TIME = Format(16, 8, signed=False)  # an input spike, ms
SILENT = TIME.max  # the time of an input that does not spike
SLOPE = Format(16, 8)  # ms for each spike relayed to the next layer
VALUE = Format(24, 12)  # a restored weight, a restored delay in ms, or the read time in ms
RATE = Format(30, 28, signed=False)  # log2(e) / tau, 1/ms
AGE = Format(21, 16, signed=False)  # time since a spike arrived, in half-lives of the kernel
KERNEL = Format(17, 16, signed=False)  # the alpha kernel, 0 to 1
CURRENT = Format(32, 14)
STATE = Format(32, 20)  # v and u, and so c, d and the threshold; mV
CONSTANT = Format(32, 30)  # a, b and 0.04
GAIN = Format(32, 24)  # 0.04 v + 5
STEP = Format(16, signed=False)  # a count of Euler steps, or of spikes
