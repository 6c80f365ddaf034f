# SPDX-License-Identifier: Apache-2.0
"""Reading an ONNX file as one chain of dense layers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import external_data_helper, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.mlp.dense import Activation, Dense, check_fit, merged
from neurocores_flow.cores.mlp.onnx_import.features import Features
from neurocores_flow.cores.mlp.onnx_import.formats import refuse_other_format
from neurocores_flow.cores.mlp.onnx_import.operators import (
    OF_QUANT,
    ON_CONSTANTS,
    ON_SIGNALS,
    Value,
    apply,
)
from neurocores_flow.cores.mlp.onnx_import.qonnx import QUANT, without_quant
from neurocores_flow.cores.mlp.onnx_import.signal import Kind, Signal

_ANY_BATCH = 7919  # stands for a free number of rows: a prime, and larger than any layer
_STANDARD = ("", "ai.onnx")
_OLDEST_OPSET = 7  # before it, broadcasting had other rules
_QDQ_OPSET = 21  # onnx evaluates no older QDQ operator, and this one extends them


@dataclass(frozen=True, eq=False)
class Answer:
    """The output of the graph that comes nearest to naming a class."""

    name: str
    kind: Kind
    width: int  # the neurons of the graph's last layer
    activation: Activation  # of that layer


@dataclass(frozen=True, eq=False)
class DenseNetwork:
    model: onnx.ModelProto  # the user's graph, with its weights loaded and Quant written out
    answer: Answer
    features: Features  # by input
    layers: tuple[Dense, ...]
    scale: Reals  # the graph's outputs are the last layer's values * scale + offset
    offset: Reals
    labels: NDArray[Any] | None  # of the outputs, if the graph names them
    real_because: str | None  # why the graph can be no classifier

    @property
    def picks_class(self) -> bool:
        """Whether the graph itself shows that it is a classifier."""
        return not self.real_because and (self.answer.kind != "values" or self.labels is not None)

    @property
    def gives_probabilities(self) -> bool:
        unscaled = np.allclose(self.scale, 1) and np.allclose(self.offset, 0)
        return self.answer.activation == "logistic" and unscaled

    @property
    def rounds(self) -> bool:
        """Whether the graph is quantised."""
        return any(each.op_type in {"QuantizeLinear", *OF_QUANT} for each in self.model.graph.node)

    @property
    def class_layers(self) -> tuple[Dense, ...]:
        """Return the layers as a classifier's: one output for each class, and the largest wins."""
        *layers, last = self.layers
        if len(last.bias) == 1:
            last = Dense(np.vstack([0 * last.weights, last.weights]), np.append(0, last.bias))
        elif last.activation != "relu":  # the others keep the order, but ReLU makes ties
            last = Dense(last.weights, last.bias)
        return (*layers, last)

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
        model = without_quant(model, _opset(model))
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


def _opset(model: onnx.ModelProto) -> int:
    opset = max(each.version for each in model.opset_import if each.domain in _STANDARD)
    if opset < _OLDEST_OPSET:
        raise InputError(f"it has opset {opset}; export it with {_OLDEST_OPSET} or later")
    return int(opset)


def _operator(node: onnx.NodeProto) -> str:
    return node.op_type if node.domain in _STANDARD else f"{node.domain}.{node.op_type}"


def _check_operators(graph: onnx.GraphProto) -> None:
    others = sorted({_operator(node) for node in graph.node} - ON_SIGNALS - ON_CONSTANTS - QUANT)
    if others:
        raise InputError(
            f"nc_mlp cannot run {', '.join(others)}; "
            "it runs dense layers (Gemm, MatMul) with Relu, Clip, Tanh or Sigmoid"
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
    graph, opset = model.graph, _opset(model)
    values: dict[str, Value] = {
        each.name: numpy_helper.to_array(each) for each in graph.initializer
    }
    free = [each for each in graph.input if each.name not in values]
    features = _features(free)
    values |= {free[0].name: features, "": None}
    for node in graph.node:
        operator, inputs = _operator(node), [values[name] for name in node.input]
        constant = not any(isinstance(each, Signal) for each in inputs)
        if constant and operator in ON_CONSTANTS | OF_QUANT:
            feeds = {name: values[name] for name in node.input if name}
            version = max(opset, _QDQ_OPSET) if operator.endswith("izeLinear") else opset
            opsets = [helper.make_opsetid("", version)]
            function = helper.make_function("", "fold", list(feeds), node.output, [node], opsets)
            results = ReferenceEvaluator(function).run(None, feeds, attributes={})
            values[node.output[0]] = np.asarray(next(iter(results)))
            continue
        given = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        try:
            values.update(zip(node.output, apply(operator, inputs, given, opset), strict=False))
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
    name = max(signals, key=lambda name: get_args(Kind).index(signals[name].kind))
    end, last = signals[name], ends[0].layers[-1]
    if end.kind == "flags":
        raise InputError("it gives only thresholded outputs; export it with its probabilities")
    named = [each.labels for each in ends if each.labels is not None]
    for labels in named:
        count = max(len(last.bias), 2)
        if not len(labels) == len(set(labels)) == count or (labels != named[0]).any():
            raise InputError(f"its class labels do not name its {count} outputs once each")
    real_because = None
    if any(each.kind == "flags" for each in ends):
        real_because = "it is a multi-label network"
    elif end.kind == "values" and not named:
        if not end.is_scaled(1, 0):
            real_because = "it rescales its output after the last activation"
        elif model.producer_name == "skl2onnx" or (end.width, last.activation) == (1, "relu"):
            real_because = "it is a regressor"
    return DenseNetwork(
        model,
        Answer(name, end.kind, len(last.bias), last.activation),
        end.features.by_input(),
        merged(end.layers),
        end.scale,
        end.offset,
        named[0] if named else None,
        real_because,
    )
