# SPDX-License-Identifier: Apache-2.0
"""The runner: it builds a simulation, runs it, and judges what it leaves."""
