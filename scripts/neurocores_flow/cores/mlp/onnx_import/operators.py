# SPDX-License-Identifier: Apache-2.0
"""What each ONNX operator does to a signal. A refusal's text follows the operator's name."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from neurocores.errors import InputError
from neurocores.mlp.dense import Activation
from neurocores_flow.cores.mlp.onnx_import.signal import Signal

Value = Signal | NDArray[Any] | None  # None is an optional input that was left out

_ACTIVATIONS: Mapping[str, Activation] = {"Relu": "relu", "Tanh": "tanh", "Sigmoid": "logistic"}
_FLOATS = (TensorProto.FLOAT, TensorProto.DOUBLE)

ON_SIGNALS = frozenset(
    {"Gemm", "MatMul", "Add", "Sub", "Mul", "Div", "BatchNormalization", "ai.onnx.ml.Scaler"}
    | {*_ACTIVATIONS, "Identity", "Dropout", "Cast", "Flatten", "Reshape", "Squeeze", "Shape"}
    | {"Softmax", "LogSoftmax", "ArgMax", "Concat"}
    | {"ai.onnx.ml.ArrayFeatureExtractor", "ai.onnx.ml.ZipMap"}
)
# Exporters use these to prepare weights and shapes.
ON_CONSTANTS = frozenset(
    {"Constant", "Identity", "Cast", "Transpose", "Reshape", "Squeeze", "Unsqueeze", "Gather"}
    | {"Slice", "Concat", "Add", "Sub", "Mul", "Div", "Neg", "Sqrt", "Reciprocal", "Max"}
)


def apply(operator: str, inputs: Sequence[Value], given: Mapping[str, Any], opset: int) -> Value:
    """Return the first output of a node with a signal among its inputs and `given` attributes."""
    if sum(isinstance(each, Signal) for each in inputs) > 1:
        return _join(operator, inputs, given)
    match operator, inputs:
        case "MatMul", [Signal() as x, np.ndarray() as weights]:
            return x.dense(weights)
        case "Gemm", [Signal() as x, np.ndarray() as weights, *bias] if not given.get("transA"):
            x = x.dense(weights.T if given.get("transB") else weights)
            offset = bias[0] if bias and isinstance(bias[0], np.ndarray) else 0.0
            return x.affine(given.get("alpha", 1.0), given.get("beta", 1.0) * offset)
        case "Add", [Signal() as x, np.ndarray() as c] | [np.ndarray() as c, Signal() as x]:
            return x.affine(offset=c)
        case "Mul", [Signal() as x, np.ndarray() as c] | [np.ndarray() as c, Signal() as x]:
            return x.affine(scale=c)
        case "Sub", [Signal() as x, np.ndarray() as c]:
            return x.affine(offset=-c)
        case "Sub", [np.ndarray() as c, Signal() as x]:
            return x.affine(-1, c)
        case "Div", [Signal() as x, np.ndarray() as c]:
            return x.affine(1 / c.astype(np.float64))
        case "ai.onnx.ml.Scaler", [Signal() as x]:
            x = x.affine(offset=np.negative(given.get("offset", 0.0)))
            return x.affine(given.get("scale", 1.0))
        case "BatchNormalization", [Signal() as x, *constants] if not given.get("training_mode"):
            channels = (-1,) + (1,) * (len(x.shape) - 2)
            scale, bias, mean, variance = np.array(constants, np.float64).reshape(4, *channels)
            deviation = np.sqrt(variance + given.get("epsilon", 1e-5))
            return x.affine(offset=-mean).affine(scale / deviation, bias)
        case "Relu" | "Tanh" | "Sigmoid", [Signal() as x]:
            return x.activated(_ACTIVATIONS[operator])
        case "Identity", [Signal() as x]:
            return x
        case "Dropout", [Signal() as x, *rest] if not np.any(np.array(rest[1:], bool)):
            return x
        case "Cast", [Signal() as x] if given["to"] in _FLOATS or x.kind in ("index", "labels"):
            return x
        case "Shape", [Signal() as x] if x.kind in ("values", "scores"):
            return np.array(x.shape[given.get("start") : given.get("end")], np.int64)
        case "Flatten", [Signal() as x]:
            axis = given.get("axis", 1)
            return x.reshaped((math.prod(x.shape[:axis]), math.prod(x.shape[axis:])))
        case "Reshape", [Signal() as x, np.ndarray() as shape]:
            sizes = [size or x.shape[axis] for axis, size in enumerate(shape.tolist())]
            free = math.prod(x.shape) // abs(math.prod(sizes))
            return x.reshaped(tuple(free if size == -1 else size for size in sizes))
        case "Squeeze", [Signal() as x, *rest]:
            axes = rest[0] if rest and isinstance(rest[0], np.ndarray) else given.get("axes")
            axes = None if axes is None else tuple(axes)
            return x.reshaped(np.broadcast_to(0, x.shape).squeeze(axes).shape)
        case "Softmax" | "LogSoftmax", [Signal(kind="values" | "scores") as x] if x.width > 1:
            x.need_last_axis(given.get("axis", -1 if opset >= 13 else 1))
            return x.ranked("scores")
        case "ArgMax", [Signal(kind="values" | "scores") as x] if x.width > 1:
            x.need_last_axis(given.get("axis", 0))
            index = x.ranked("index")
            if given.get("select_last_index") and x.layers[-1].activation != "linear":
                raise InputError("has select_last_index, and nc_mlp gives a tie to the first")
            return index
        case "ai.onnx.ml.ArrayFeatureExtractor", [np.ndarray() as c, Signal(kind="index") as x]:
            return replace(x, kind="labels", labels=c.ravel())
        case "ai.onnx.ml.ZipMap", [Signal(kind="values" | "scores") as x]:
            texts = [each.decode() for each in given.get("classlabels_strings", [])]
            labels = np.array(texts or given["classlabels_int64s"])
            return replace(x.ranked(x.kind), labels=labels)
    raise InputError("is used in a way that is no part of a dense classifier in inference")


def _join(operator: str, inputs: Sequence[Value], given: Mapping[str, Any]) -> Signal:
    """Two signals meet only where skl2onnx makes [1 - p, p] of a binary classifier's p."""
    match operator, inputs:
        case "Concat", [Signal(width=1) as no, Signal(width=1, layers=[*_, last]) as yes] if (
            no.layers == yes.layers
            and last.activation == "logistic"
            and no.is_scaled(-1, 1)
            and yes.is_scaled(1, 0)
        ):
            yes.need_last_axis(given["axis"])
            return replace(Signal.of((*yes.shape[:-1], 2), yes.layers), kind="scores")
    raise InputError("joins two branches, and nc_mlp runs one chain of layers")
