# SPDX-License-Identifier: Apache-2.0
"""Trains every core on one table, and sizes each for a part. See docs/compare.md."""
