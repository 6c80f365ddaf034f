# SPDX-License-Identifier: Apache-2.0
"""The evidence that the testbenches would catch a bug: gates, and one report of them."""
