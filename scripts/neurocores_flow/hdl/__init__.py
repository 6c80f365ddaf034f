# SPDX-License-Identifier: Apache-2.0
"""HDL handling: converting VHDL, linting, and the ports that every core has."""
