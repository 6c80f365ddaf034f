# SPDX-License-Identifier: Apache-2.0
"""The parts of `neurocores import` that every core's importer shares."""
