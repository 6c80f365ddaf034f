# SPDX-License-Identifier: Apache-2.0
"""Reads users' tables into features and targets. docs/tables.md has the rules."""

from neurocores_flow.data.made_up import made_up_rows
from neurocores_flow.data.rows import Rows, rows_for, training_rows

__all__ = ["Rows", "made_up_rows", "rows_for", "training_rows"]
