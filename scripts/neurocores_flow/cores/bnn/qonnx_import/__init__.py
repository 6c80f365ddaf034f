# SPDX-License-Identifier: Apache-2.0
"""Reads a binarised network from QONNX."""
