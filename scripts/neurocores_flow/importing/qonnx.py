# SPDX-License-Identifier: Apache-2.0
"""Rewrites QONNX's quantisers as standard operators with the same result, for onnxruntime."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper, version_converter

from neurocores.errors import InputError
from neurocores_flow.importing.graph import attributes_of

_DOMAINS = ("qonnx.custom_op.general", "finn.custom_op.general", "onnx.brevitas")
QUANT = frozenset(f"{domain}.{name}" for domain in _DOMAINS for name in ("Quant", "IntQuant"))
BIPOLAR_QUANT = frozenset(f"{domain}.BipolarQuant" for domain in _DOMAINS)

_ROUNDINGS = {"ROUND": "Round", "HALF_EVEN": "Round", "FLOOR": "Floor", "CEIL": "Ceil"}
OPSET_OF_ROUND = 11


def without_quant(model: onnx.ModelProto, opset: int) -> onnx.ModelProto:
    """Return the model with each quantiser written out. The given model may be changed."""
    if not any(map(_is_quant, model.graph.node)):
        return model
    if opset < OPSET_OF_ROUND:
        domains = {node.domain for node in model.graph.node if _is_quant(node)}
        domains -= {each.domain for each in model.opset_import}
        model.opset_import.extend(helper.make_opsetid(each, 1) for each in domains)
        model = version_converter.convert_version(model, OPSET_OF_ROUND)
    constants = {each.name: each for each in model.graph.initializer}
    nodes: list[onnx.NodeProto] = []
    for node in model.graph.node:
        if node.op_type == "Constant":
            constants[node.output[0]] = node.attribute[0].t
        elif node.op_type == "Identity" and node.input[0] in constants:
            constants[node.output[0]] = constants[node.input[0]]
        nodes += written_out(node, constants) if _is_quant(node) else [node]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    return model


def _is_quant(node: onnx.NodeProto) -> bool:
    return f"{node.domain}.{node.op_type}" in QUANT | BIPOLAR_QUANT


def code_limits(bits: float, given: Mapping[str, Any]) -> tuple[float, float] | None:
    """Return the lowest and highest code of a `Quant`, or None if it gives only -1 and +1."""
    narrow = given.get("narrow", 1)
    if not given.get("signed", 1):
        return 0, 2**bits - 1 - narrow
    return None if bits == 1 else (narrow - 2 ** (bits - 1), 2 ** (bits - 1) - 1)


def written_out(
    node: onnx.NodeProto, constants: Mapping[str, onnx.TensorProto]
) -> Iterator[onnx.NodeProto]:
    """Yield the nodes of (clip(round(x / scale + zero)) - zero) * scale, or of sign(x) * scale."""
    (value, scale, *rest), (output,) = node.input, node.output
    low, high = f"{output}/low", f"{output}/high"
    numbers = {high: 0.5}
    steps: list[tuple[str, ...]] = [("Sign",), ("Add", high), ("Sign",)]  # 0 gives +1
    if node.op_type != "BipolarQuant":
        (zero, width), given = rest, attributes_of(node)
        mode = given.get("rounding_mode", b"ROUND").decode().upper()
        if mode not in _ROUNDINGS:
            raise InputError(f"Quant {output!r} rounds by {mode!r}, not {', '.join(_ROUNDINGS)}")
        if width not in constants or numpy_helper.to_array(constants[width]).size != 1:
            raise InputError(f"Quant {output!r} has a bit width that is not one constant")
        if limits := code_limits(numpy_helper.to_array(constants[width]).item(), given):
            numbers = {low: limits[0], high: limits[1]}
            steps = [(_ROUNDINGS[mode],), ("Max", low), ("Min", high)]
        steps = [("Div", scale), ("Add", zero), *steps, ("Sub", zero)]
    for name, number in numbers.items():
        tensor = numpy_helper.from_array(np.array(number, np.float32))
        yield helper.make_node("Constant", [], [name], value=tensor)
    for at, (operator, *operands) in enumerate(steps):
        yield helper.make_node(operator, [value, *operands], [f"{output}/{at}"])
        value = f"{output}/{at}"
    yield helper.make_node("Mul", [value, scale], [output])
