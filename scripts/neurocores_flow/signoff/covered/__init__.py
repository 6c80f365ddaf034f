# SPDX-License-Identifier: Apache-2.0
"""The gates `plan` and `coverage`, which judge the same simulations."""
