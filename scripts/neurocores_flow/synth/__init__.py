# SPDX-License-Identifier: Apache-2.0
"""Measures a core's resources and clock rate, with Yosys and nextpnr."""
