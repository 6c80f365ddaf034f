"""Bringing a dense network from an ONNX file to `nc_mlp`. docs/import.md has the rules."""
