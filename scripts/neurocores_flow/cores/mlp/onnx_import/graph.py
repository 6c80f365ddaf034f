# SPDX-License-Identifier: Apache-2.0
"""Reading an ONNX file as one chain of dense layers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.mlp.dense import Activation, Dense, check_fit, merged
from neurocores_flow.cores.mlp.onnx_import.features import Features
from neurocores_flow.cores.mlp.onnx_import.operators import (
    OF_QUANT,
    ON_SIGNALS,
    Value,
    apply,
)
from neurocores_flow.cores.mlp.onnx_import.signal import Kind, Signal
from neurocores_flow.importing.graph import (
    ON_CONSTANTS,
    attributes_of,
    evaluated,
    input_of,
    opened,
    operator_of,
    opset_of,
)
from neurocores_flow.importing.qonnx import QUANT, without_quant

_ANY_BATCH = 7919  # stands for a free number of rows: a prime, and larger than any layer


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
    with opened(path) as given:
        _check_operators(given.graph)
        model = without_quant(given, opset_of(given))
        onnx.checker.check_model(model)
        with np.errstate(all="ignore"):  # check_fit refuses what is not finite
            network = _network(model, _follow(model))
        check_fit(network.layers)
    return network


def _check_operators(graph: onnx.GraphProto) -> None:
    others = sorted({operator_of(node) for node in graph.node} - ON_SIGNALS - ON_CONSTANTS - QUANT)
    if others:
        raise InputError(
            f"nc_mlp cannot run {', '.join(others)}; "
            "it runs dense layers (Gemm, MatMul) with Relu, Clip, Tanh or Sigmoid"
        )


def _follow(model: onnx.ModelProto) -> dict[str, Value]:
    """Return the graph's outputs, folding constants on the way."""
    graph, opset = model.graph, opset_of(model)
    values: dict[str, Value] = {
        each.name: numpy_helper.to_array(each) for each in graph.initializer
    }
    start, shape = input_of(graph, "nc_mlp")
    values |= {start: Signal.of((shape[0] or _ANY_BATCH, *shape[1:])), "": None}
    for node in graph.node:
        operator, inputs = operator_of(node), [values[name] for name in node.input]
        constant = not any(isinstance(each, Signal) for each in inputs)
        if constant and operator in ON_CONSTANTS | OF_QUANT:
            values[node.output[0]] = evaluated(node, values, opset)
            continue
        given = attributes_of(node)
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
