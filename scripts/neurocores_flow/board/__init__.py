# SPDX-License-Identifier: Apache-2.0
"""A core on an FPGA board: its bitstream, the host's end of its serial link, and its simulation."""
