# SPDX-License-Identifier: Apache-2.0
"""What each ONNX operator does to a signal. A refusal's text follows the operator's name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from neurocores.errors import InputError
from neurocores.mlp.dense import Activation
from neurocores_flow.cores.mlp.onnx_import.signal import Signal
from neurocores_flow.importing.graph import shape_after

Value = Signal | NDArray[Any] | None  # None is an optional input that was left out

_ACTIVATIONS: Mapping[str, Activation] = {"Relu": "relu", "Tanh": "tanh", "Sigmoid": "logistic"}
_FLOATS = (TensorProto.FLOAT, TensorProto.DOUBLE)
_ROUNDING_BIAS = {"Round": 0.0, "Floor": -0.5, "Ceil": 0.5}
_QUANTISERS = frozenset({"QuantizeLinear", "DequantizeLinear"})
_INTEGERS = {
    f"{sign}int{bits}": (low, low + 2**bits - 1)
    for bits in (2, 4, 8, 16)
    for sign, low in (("u", 0), ("", -(2 ** (bits - 1))))
}

ON_SIGNALS = frozenset(
    {"Gemm", "MatMul", "Add", "Sub", "Mul", "Div", "BatchNormalization", "ai.onnx.ml.Scaler"}
    | {*_ACTIVATIONS, "Identity", "Dropout", "Cast", "Flatten", "Reshape", "Squeeze", "Shape"}
    | {"Softmax", "LogSoftmax", "ArgMax", "Concat", "Unsqueeze", "Gather", "Clip", "Max", "Min"}
    | _QUANTISERS
    | {"ai.onnx.ml.LinearClassifier", "ai.onnx.ml.LinearRegressor", "ai.onnx.ml.Normalizer"}
    | {"ai.onnx.ml.Imputer", "ai.onnx.ml.Binarizer"}
    | {"ai.onnx.ml.ArrayFeatureExtractor", "ai.onnx.ml.ZipMap"}
)
# QONNX's Quant is written out with these. A user's own are refused, as their rounding is meant.
OF_QUANT = frozenset({*_ROUNDING_BIAS, "Sign"})


def apply(
    operator: str, inputs: Sequence[Value], given: Mapping[str, Any], opset: int
) -> tuple[Value, ...]:
    """Return the leading outputs of a node that has a signal among its inputs."""
    match operator, inputs:
        case "ai.onnx.ml.LinearClassifier", [Signal() as x]:
            texts = [each.decode() for each in given.get("classlabels_strings", [])]
            labels = np.array(texts or given["classlabels_ints"])
            scores = replace(_linear(x, given).ranked("scores"), labels=labels)
            return replace(scores, kind="labels"), scores
    return (_first_output(operator, inputs, given, opset),)


def _first_output(
    operator: str, inputs: Sequence[Value], given: Mapping[str, Any], opset: int
) -> Value:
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
        case "Clip", [Signal() as x, *rest]:
            low, high = (
                each if isinstance(each, np.ndarray) else None for each in (*rest, None, None)[:2]
            )
            return x.clipped(
                given.get("min", -np.inf) if low is None else low,
                given.get("max", np.inf) if high is None else high,
            )
        case "Max", [Signal() as x, np.ndarray() as c] | [np.ndarray() as c, Signal() as x]:
            return x.clipped(low=c)
        case "Min", [Signal() as x, np.ndarray() as c] | [np.ndarray() as c, Signal() as x]:
            return x.clipped(high=c)
        case "QuantizeLinear" | "DequantizeLinear", [Signal(kind="scores") as x, *_]:
            return x
        case "QuantizeLinear" | "DequantizeLinear", [Signal() as x, np.ndarray() as scale, *rest]:
            zero = rest[0] if rest and isinstance(rest[0], np.ndarray) else None
            return _quantiser(operator, x, scale, zero, given)
        case "Round" | "Floor" | "Ceil", [Signal() as x]:
            return x.affine(offset=_ROUNDING_BIAS[operator])
        case "Sign", _:
            raise InputError("stands for a Quant of 1 bit, which is taken on weights only")
        case "ai.onnx.ml.LinearRegressor", [Signal() as x] if (
            given.get("post_transform", b"NONE") == b"NONE"
        ):
            return _linear(x, given)
        case "ai.onnx.ml.Imputer", [Signal() as x]:
            if not np.isnan(replaced := given.get("replaced_value_float", 0.0)):
                raise InputError(f"replaces {replaced:g}, and a model fills only missing cells")
            return x.imputed(given["imputed_value_floats"])
        case "ai.onnx.ml.ArrayFeatureExtractor", [Signal() as x, np.ndarray() as columns]:
            return x.selected(columns)
        case "Gather", [Signal() as x, np.ndarray(ndim=1) as columns]:
            x.need_last_axis(given.get("axis", 0))
            return x.selected(columns)
        case "ai.onnx.ml.Normalizer", [Signal(kind="scores") as x]:
            return x
        case "ai.onnx.ml.Binarizer", [Signal(kind="values", layers=[_, *_]) as x]:
            return x.ranked("flags")
        case "Identity" | "Concat", [Signal() as x]:
            return x
        case "Dropout", [Signal() as x, *rest] if not np.any(np.array(rest[1:], bool)):
            return x
        case "Cast", [Signal() as x] if given["to"] in _FLOATS or x.kind not in (
            "values",
            "scores",
        ):
            return x
        case "Shape", [Signal() as x] if x.kind in ("values", "scores"):
            return np.array(x.shape[given.get("start") : given.get("end")], np.int64)
        case "Flatten" | "Reshape" | "Squeeze" | "Unsqueeze", [Signal() as x, *rest]:
            return x.reshaped(shape_after(operator, x.shape, rest, given))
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
    raise InputError("is used in a way that is no part of a dense network in inference")


def _linear(x: Signal, given: Mapping[str, Any]) -> Signal:
    weights = np.reshape(given["coefficients"], (-1, x.width))
    return x.dense(weights.T).affine(offset=given.get("intercepts", 0.0))


def _quantiser(
    operator: str,
    x: Signal,
    scale: NDArray[Any],
    zero: NDArray[Any] | None,
    given: Mapping[str, Any],
) -> Signal:
    """Keep the scaling and the saturation of a QDQ operator, and leave out its rounding."""
    if given.get("block_size"):
        raise InputError("works in blocks, which is taken on weights only")
    along = (-1,) + (1,) * (len(x.shape) - 1 - given.get("axis", 1) % len(x.shape))
    step = scale.astype(np.float64).reshape(along)
    offset = 0.0 if zero is None else zero.astype(np.float64).reshape(along)
    if operator == "DequantizeLinear":
        return x.affine(offset=-offset).affine(step)
    default = helper.tensor_dtype_to_np_dtype(given.get("output_dtype") or TensorProto.UINT8)
    kind = (default if zero is None else zero.dtype).name
    if kind not in _INTEGERS:
        raise InputError(f"quantises to {kind}, and not to integers")
    return x.affine(1 / step, offset).clipped(*_INTEGERS[kind])


def _join(operator: str, inputs: Sequence[Value], given: Mapping[str, Any]) -> Signal:
    """Signals meet only as columns of features, or as skl2onnx's [1 - p, p] of a binary p."""
    columns = [each for each in inputs if isinstance(each, Signal) and not each.layers]
    if operator == "Concat" and len(columns) == len(inputs):
        for each in columns:
            each.need_last_axis(given["axis"])
        return Signal.joined(columns)
    match operator, inputs:
        case "Concat", [Signal(width=1) as no, Signal(width=1, layers=[*_, last]) as yes] if (
            no.layers == yes.layers
            and last.activation == "logistic"
            and no.is_scaled(-1, 1)
            and yes.is_scaled(1, 0)
        ):
            yes.need_last_axis(given["axis"])
            return replace(yes.resized(2), kind="scores")
    raise InputError("joins two branches, and nc_mlp runs one chain of layers")
