# SPDX-License-Identifier: Apache-2.0
"""The regression: its fixed and random runs, its shards, and the check for lost tests."""
