# SPDX-License-Identifier: Apache-2.0
"""Bringing a dense network from an ONNX file to `nc_mlp`. docs/import.md has the rules."""
