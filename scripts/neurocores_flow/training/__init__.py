# SPDX-License-Identifier: Apache-2.0
"""Fits an estimator to a table, and reports how far to trust it. See docs/train.md."""
