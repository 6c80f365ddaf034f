# SPDX-License-Identifier: Apache-2.0
"""The gate of the formal proofs."""
