# SPDX-License-Identifier: Apache-2.0
"""Measures the speed and area of the cores, and the speed of the simulators and models."""
