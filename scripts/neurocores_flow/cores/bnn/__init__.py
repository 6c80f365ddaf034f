# SPDX-License-Identifier: Apache-2.0
"""The parts of the flow that only nc_bnn needs."""
