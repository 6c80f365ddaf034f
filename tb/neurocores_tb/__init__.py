# SPDX-License-Identifier: Apache-2.0
"""The pyuvm environment and the testbench of each toplevel."""
