# SPDX-License-Identifier: Apache-2.0
"""Reading an ONNX file as one chain of dense layers."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import external_data_helper, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from neurocores.errors import InputError
from neurocores.mlp.dense import Activation, Dense, check_fit
from neurocores_flow.cores.mlp.onnx_import.formats import refuse_other_format
from neurocores_flow.cores.mlp.onnx_import.operators import ON_CONSTANTS, ON_SIGNALS, Value, apply
from neurocores_flow.cores.mlp.onnx_import.signal import Kind, Signal

_ANY_BATCH = 7919  # stands for a free number of rows: a prime, and larger than any layer
_STANDARD = ("", "ai.onnx")
_OLDEST_OPSET = 7  # before it, broadcasting had other rules


@dataclass(frozen=True, eq=False)
class Answer:
    """The output of the graph that comes nearest to naming a class."""

    name: str
    kind: Kind
    width: int  # the neurons of the graph's last layer
    activation: Activation  # of that layer


@dataclass(frozen=True, eq=False)
class DenseNetwork:
    model: onnx.ModelProto  # the user's graph, with any external weights loaded
    answer: Answer
    layers: tuple[Dense, ...]  # the last has an output for each class, and the largest wins
    labels: NDArray[Any] | None  # of the outputs, if the graph names them

    @property
    def bare(self) -> bool:
        """Whether the graph has one output and no Sigmoid, as a regressor has too."""
        return self.answer.width == 1 and self.answer.activation != "logistic"


def read_network(path: Path) -> DenseNetwork:
    if path.is_dir():
        refuse_other_format(path, b"")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    try:
        model = onnx.load_model_from_string(content)
        _check_operators(model.graph)
        _load_external_data(model, path.parent)
        onnx.checker.check_model(model)
        with np.errstate(all="ignore"):  # check_fit refuses what is not finite
            network = _network(model, _follow(model))
        check_fit(network.layers)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # protobuf, onnx and numpy each have their own
        refuse_other_format(path, content)
        cause = " ".join(str(error).split())
        raise InputError(f"{path} is damaged, or is no ONNX model: {cause}") from None
    return network


def _operator(node: onnx.NodeProto) -> str:
    return node.op_type if node.domain in _STANDARD else f"{node.domain}.{node.op_type}"


def _check_operators(graph: onnx.GraphProto) -> None:
    others = sorted({_operator(node) for node in graph.node} - ON_SIGNALS - ON_CONSTANTS)
    if others:
        raise InputError(
            f"nc_mlp cannot run {', '.join(others)}; "
            "it runs dense layers (Gemm, MatMul) with Relu, Tanh or Sigmoid"
        )


def _load_external_data(model: onnx.ModelProto, folder: Path) -> None:
    folder = folder.resolve()
    in_nodes = (each.t for node in model.graph.node for each in node.attribute)
    for tensor in filter(
        external_data_helper.uses_external_data, (*model.graph.initializer, *in_nodes)
    ):
        location = external_data_helper.ExternalDataInfo(tensor).location
        file = (folder / location).resolve()
        if not file.is_relative_to(folder):
            raise InputError(f"its weights are in {location!r}, outside the model's folder")
        if not file.is_file():
            raise InputError(f"its weights are in {location!r}, which is not beside it")
    external_data_helper.load_external_data_for_model(model, str(folder))


def _features(inputs: list[onnx.ValueInfoProto]) -> Signal:
    if len(inputs) != 1:
        names = ", ".join(repr(each.name) for each in inputs)
        raise InputError(f"it has {len(inputs)} inputs ({names}), and nc_mlp takes one")
    tensor = inputs[0].type.tensor_type
    if tensor.elem_type not in (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE):
        kind = onnx.TensorProto.DataType.Name(tensor.elem_type)
        raise InputError(f"its input is {kind}; export it with FLOAT or DOUBLE")
    shape = [each.dim_value for each in tensor.shape.dim]
    if min(shape[1:] or shape, default=0) < 1:
        raise InputError("its input has no fixed number of features; export it with one")
    return Signal.of((shape[0] if shape[0] > 0 else _ANY_BATCH, *shape[1:]))


def _follow(model: onnx.ModelProto) -> dict[str, Value]:
    """Return the graph's outputs, folding constants on the way."""
    graph = model.graph
    opset = max(each.version for each in model.opset_import if each.domain in _STANDARD)
    if opset < _OLDEST_OPSET:
        raise InputError(f"it has opset {opset}; export it with {_OLDEST_OPSET} or later")
    values: dict[str, Value] = {
        each.name: numpy_helper.to_array(each) for each in graph.initializer
    }
    free = [each for each in graph.input if each.name not in values]
    features = _features(free)
    values |= {free[0].name: features, "": None}
    for node in graph.node:
        operator, inputs = _operator(node), [values[name] for name in node.input]
        if operator in ON_CONSTANTS and not any(isinstance(each, Signal) for each in inputs):
            feeds = {name: values[name] for name in node.input if name}
            function = helper.make_function(
                "", "constant", list(feeds), node.output, [node], [helper.make_opsetid("", opset)]
            )
            results = ReferenceEvaluator(function).run(None, feeds, attributes={})
            values[node.output[0]] = np.asarray(next(iter(results)))
            continue
        given = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        try:
            values[node.output[0]] = apply(operator, inputs, given, opset)
        except InputError as error:
            raise InputError(f"{operator} {node.name or node.output[0]!r} {error}") from None
    return {each.name: values[each.name] for each in graph.output}


def _network(model: onnx.ModelProto, outputs: dict[str, Value]) -> DenseNetwork:
    signals = {name: each for name, each in outputs.items() if isinstance(each, Signal)}
    ends = list(signals.values())
    if not ends or not ends[0].layers:
        raise InputError("it has no dense layer")
    if any(each.layers != ends[0].layers for each in ends):
        raise InputError("its outputs come from different layers, and nc_mlp runs one chain")
    if not all(each.is_scaled(1, 0) for each in ends):
        raise InputError("it rescales its output after the last activation, as a regressor does")
    *layers, last = ends[0].layers
    named = [each.labels for each in ends if each.labels is not None]
    single = len(last.bias) == 1
    if (model.producer_name == "skl2onnx" and not named) or (single and last.activation == "relu"):
        raise InputError("it is a regressor, and nc_mlp classifies")
    name = max(signals, key=lambda name: get_args(Kind).index(signals[name].kind))
    answer = Answer(name, signals[name].kind, len(last.bias), last.activation)
    if last.activation != "relu":  # the others keep the order, but ReLU makes ties
        last = replace(last, activation="linear")
    if single:
        last = Dense(np.vstack([0 * last.weights, last.weights]), np.append(0, last.bias))
    for labels in named:
        if not len(labels) == len(set(labels)) == len(last.bias) or (labels != named[0]).any():
            raise InputError(f"its class labels do not name its {len(last.bias)} outputs once each")
    return DenseNetwork(model, answer, (*layers, last), named[0] if named else None)
