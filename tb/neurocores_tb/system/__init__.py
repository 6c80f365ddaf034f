# SPDX-License-Identifier: Apache-2.0
"""The testbenches of the blocks that join a core to a sensor, a CPU or a board."""

from neurocores_tb.env import Toplevel

TOPLEVELS: tuple[Toplevel, ...] = ()
