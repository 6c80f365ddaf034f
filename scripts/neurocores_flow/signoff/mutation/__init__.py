# SPDX-License-Identifier: Apache-2.0
"""The gate `mutation`: the tests notice small faults in a design's netlist."""
