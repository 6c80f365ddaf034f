# SPDX-License-Identifier: Apache-2.0
"""Turns a table's columns into features, for `fit` and the commands alike. See docs/tables.md."""
