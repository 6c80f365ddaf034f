# SPDX-License-Identifier: Apache-2.0
"""Rewrites QONNX's `Quant` as standard operators with the same result, for onnxruntime to run."""

from collections.abc import Iterator, Mapping

import numpy as np
import onnx
from onnx import helper, numpy_helper, version_converter

from neurocores.errors import InputError

QUANT = frozenset(
    f"{domain}.{name}"
    for domain in ("qonnx.custom_op.general", "finn.custom_op.general", "onnx.brevitas")
    for name in ("Quant", "IntQuant")
)

_ROUNDINGS = {"ROUND": "Round", "HALF_EVEN": "Round", "FLOOR": "Floor", "CEIL": "Ceil"}
_OPSET_OF_ROUND = 11


def without_quant(model: onnx.ModelProto, opset: int) -> onnx.ModelProto:
    """Return the model with each `Quant` written out. The given model may be changed."""
    if not any(map(_is_quant, model.graph.node)):
        return model
    if opset < _OPSET_OF_ROUND:
        domains = {node.domain for node in model.graph.node if _is_quant(node)}
        domains -= {each.domain for each in model.opset_import}
        model.opset_import.extend(helper.make_opsetid(each, 1) for each in domains)
        model = version_converter.convert_version(model, _OPSET_OF_ROUND)
    constants = {each.name: each for each in model.graph.initializer}
    nodes: list[onnx.NodeProto] = []
    for node in model.graph.node:
        if node.op_type == "Constant":
            constants[node.output[0]] = node.attribute[0].t
        elif node.op_type == "Identity" and node.input[0] in constants:
            constants[node.output[0]] = constants[node.input[0]]
        nodes += _written_out(node, constants) if _is_quant(node) else [node]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    return model


def _is_quant(node: onnx.NodeProto) -> bool:
    return f"{node.domain}.{node.op_type}" in QUANT


def _written_out(
    node: onnx.NodeProto, constants: Mapping[str, onnx.TensorProto]
) -> Iterator[onnx.NodeProto]:
    """Yield the nodes of (clip(round(x / scale + zero)) - zero) * scale."""
    (value, scale, zero, width), (output,) = node.input, node.output
    given = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    mode = given.get("rounding_mode", b"ROUND").decode().upper()
    if mode not in _ROUNDINGS:
        raise InputError(f"Quant {output!r} rounds by {mode!r}, not {', '.join(_ROUNDINGS)}")
    if width not in constants or numpy_helper.to_array(constants[width]).size != 1:
        raise InputError(f"Quant {output!r} has a bit width that is not one constant")
    bits, narrow = numpy_helper.to_array(constants[width]).item(), given.get("narrow", 1)
    low, high = f"{output}/low", f"{output}/high"
    if not given.get("signed", 1):
        numbers = {low: 0, high: 2**bits - 1 - narrow}
    else:
        numbers = {low: narrow - 2 ** (bits - 1), high: 2 ** (bits - 1) - 1}
    middle: list[tuple[str, ...]] = [(_ROUNDINGS[mode],), ("Max", low), ("Min", high)]
    if given.get("signed", 1) and bits == 1:  # -1 or 1, and 0 gives 1
        numbers = {high: 0.5}
        middle = [("Sign",), ("Add", high), ("Sign",)]
    for name, number in numbers.items():
        tensor = numpy_helper.from_array(np.array(number, np.float32))
        yield helper.make_node("Constant", [], [name], value=tensor)
    steps = [("Div", scale), ("Add", zero), *middle, ("Sub", zero)]
    for at, (operator, *operands) in enumerate(steps):
        yield helper.make_node(operator, [value, *operands], [f"{output}/{at}"])
        value = f"{output}/{at}"
    yield helper.make_node("Mul", [value, scale], [output])
