# SPDX-License-Identifier: Apache-2.0
"""Streams a table through a model's RTL, and compares each result with the integer model's."""
