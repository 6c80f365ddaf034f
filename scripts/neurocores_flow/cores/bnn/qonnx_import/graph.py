# SPDX-License-Identifier: Apache-2.0
"""Reads a QONNX file as one chain of binarised layers."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from neurocores.bnn.reference import FloatLayer
from neurocores.errors import InputError
from neurocores_flow.cores.bnn.qonnx_import.operators import ON_TENSORS, Value, apply
from neurocores_flow.cores.bnn.qonnx_import.tensor import Fractions, InputQuantiser, Tensor
from neurocores_flow.importing.graph import (
    ON_CONSTANTS,
    attributes_of,
    evaluated,
    input_of,
    opened,
    operator_of,
    opset_of,
)
from neurocores_flow.importing.qonnx import (
    BIPOLAR_QUANT,
    OPSET_OF_ROUND,
    QUANT,
    without_quant,
    written_out,
)

_QUANTISERS = QUANT | BIPOLAR_QUANT
_ON_CONSTANTS = ON_CONSTANTS | {"Pow", "Abs", "Shape"}


@dataclass(frozen=True, eq=False)
class BinarisedNetwork:
    model: onnx.ModelProto  # the user's graph, with its quantisers written out
    quantiser: InputQuantiser
    layers: tuple[FloatLayer, ...]  # the first takes the quantiser's codes
    image: tuple[int, ...] | None  # the rows, columns and channels that a first convolution takes
    channels_first: bool  # whether the graph takes an image as one channel after another

    @property
    def features(self) -> int:
        return len(self.quantiser.gain)


def is_binarised(graph: onnx.GraphProto) -> bool:
    """Return whether the graph has a BipolarQuant, or a Quant of one bit that is not on weights."""
    constants = {each.name: each for each in graph.initializer}
    constants |= {n.output[0]: n.attribute[0].t for n in graph.node if n.op_type == "Constant"}
    activations = {each.name for each in graph.input} - set(constants)
    for node in graph.node:
        if activations.intersection(node.input):
            activations.update(node.output)
        if operator_of(node) in BIPOLAR_QUANT:
            return True
        if node.op_type == "Identity" and node.input[0] in constants:
            constants[node.output[0]] = constants[node.input[0]]
        if operator_of(node) in QUANT and node.input[0] in activations:
            bits = constants.get(node.input[-1])
            if bits and (numpy_helper.to_array(bits) == 1).all():
                return True
    return False


def read_network(path: Path) -> BinarisedNetwork:
    with opened(path) as model:
        operators = {operator_of(node) for node in model.graph.node}
        if others := sorted(operators - ON_TENSORS - _ON_CONSTANTS - _QUANTISERS):
            raise InputError(
                f"nc_bnn cannot run {', '.join(others)}; it runs Conv, MaxPool, MatMul and Gemm "
                "with BatchNormalization and BipolarQuant"
            )
        with np.errstate(all="ignore"):  # what is not finite is refused
            end = _follow(model)
        return _network(without_quant(model, opset_of(model)), end)


def _follow(model: onnx.ModelProto) -> Tensor:
    """Return the graph's output, folding constants on the way."""
    graph, opset = model.graph, opset_of(model)
    values: dict[str, Value] = {
        each.name: numpy_helper.to_array(each) for each in graph.initializer
    }
    start, shape = input_of(graph, "nc_bnn")
    values |= {start: Tensor.of_features(shape[0] or 1, shape[1:]), "": None}
    for node in graph.node:
        inputs, result = [values[name] for name in node.input], node.output[0]
        if any(isinstance(each, Tensor) for each in inputs):
            try:
                values[result] = apply(node.op_type, inputs, attributes_of(node))
            except InputError as error:
                raise InputError(f"{node.op_type} {node.name or result!r} {error}") from None
        elif operator_of(node) in _QUANTISERS:
            values[result] = _quantised_constant(node, dict(zip(node.input, inputs, strict=True)))
        else:
            values[result] = evaluated(node, values, opset)
    if len(graph.output) != 1:
        raise InputError(f"it has {len(graph.output)} outputs, and nc_bnn gives one")
    end = values[graph.output[0].name]
    if not isinstance(end, Tensor) or not end.layers:
        raise InputError("it has no layer")
    _check_end(end, graph)
    return end


def _quantised_constant(node: onnx.NodeProto, values: dict[str, Any]) -> NDArray[Any]:
    constants = {name: numpy_helper.from_array(each) for name, each in values.items()}
    for step in written_out(node, constants):
        values[step.output[0]] = evaluated(step, values, OPSET_OF_ROUND)
    return np.asarray(values[node.output[0]])


def _check_end(end: Tensor, graph: onnx.GraphProto) -> None:
    last = graph.node[-1].op_type
    if end.holds == "codes" or end.layers[-1].weights.ndim != 2:
        raise InputError(f"it ends in {last}, and nc_bnn's scores are a dense layer's sums")
    if np.ptp(abs(end.gain)) or not end.gain.all() or (_biases(end) % 1).any():
        raise InputError(
            f"by its last {last}, the classes differ in gain or by a fraction of a sum, and "
            "nc_bnn's scores are whole; train it with no last bias, and one scale for all classes"
        )
    if len(end.gain) < 2:
        raise InputError(f"its last {last} has one output, and nc_bnn needs one for each class")


def _biases(end: Tensor) -> Fractions:
    """Return each class's offset less the first's, in units of a sum."""
    return np.asarray((end.offset - end.offset[0]) / abs(end.gain))


def _network(model: onnx.ModelProto, end: Tensor) -> BinarisedNetwork:
    assert end.quantiser
    *hidden, last = end.layers
    weights = last.weights * np.where(end.gain < 0, -1, 1)[:, None]
    layers = (*hidden, replace(last, weights=weights, offset=_biases(end)))
    if end.image is None:
        return BinarisedNetwork(model, end.quantiser, layers, None, channels_first=False)
    in_order = np.arange(end.image.size)
    channels_first = not np.array_equal(end.image.ravel(), in_order)
    if channels_first and not np.array_equal(np.moveaxis(end.image, -1, 0).ravel(), in_order):
        raise InputError("a Transpose turns its image before the first Conv")
    return BinarisedNetwork(model, end.quantiser, layers, end.image.shape, channels_first)
