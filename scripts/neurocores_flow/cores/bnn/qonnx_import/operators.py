# SPDX-License-Identifier: Apache-2.0
"""What each operator does to a tensor of a binarised graph. A refusal follows its name."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores_flow.cores.bnn.qonnx_import.tensor import Tensor
from neurocores_flow.importing.graph import shape_after
from neurocores_flow.importing.qonnx import code_limits

Value = Tensor | NDArray[Any] | None  # None is an optional input that was left out

_TO_NEAREST = ("ROUND", "HALF_EVEN")

ON_TENSORS = frozenset(
    {"Conv", "MaxPool", "Gemm", "MatMul", "BatchNormalization", "Add", "Sub", "Mul", "Div"}
    | {"Shape", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose", "Identity"}
    | {"Softmax", "LogSoftmax"}
)


def apply(op_type: str, inputs: Sequence[Value], given: Mapping[str, Any]) -> Value:
    """Return the first output of a node that has a tensor among its inputs."""
    if sum(isinstance(each, Tensor) for each in inputs) > 1:
        raise InputError("joins two branches, and nc_bnn runs one chain of layers")
    match op_type, inputs:
        case "BipolarQuant", [Tensor() as x, np.ndarray() as scale]:
            return x.signs().times(scale)
        case "Quant" | "IntQuant", [
            Tensor() as x,
            np.ndarray() as scale,
            np.ndarray() as zero,
            np.ndarray(size=1) as bits,
        ]:
            return _quant(x.over(scale).plus(zero), bits.item(), given).plus(-zero).times(scale)
        case "Conv", [Tensor() as x, np.ndarray() as weights, *bias]:
            x = x.convolved(weights, padded=_is_padded(weights, given))
            return x.plus(bias[0][:, None, None]) if bias and isinstance(bias[0], np.ndarray) else x
        case "MaxPool", [Tensor() as x]:
            _check_pooling(x, given)
            return x.pooled()
        case "MatMul", [Tensor() as x, np.ndarray() as weights]:
            return x.dense(weights.T)
        case "Gemm", [Tensor() as x, np.ndarray() as weights, *bias] if not given.get("transA"):
            x = x.dense(weights if given.get("transB") else weights.T).times(given.get("alpha", 1))
            offset = bias[0] if bias and isinstance(bias[0], np.ndarray) else 0.0
            return x.plus(given.get("beta", 1.0) * offset)
        case "BatchNormalization", [Tensor() as x, *constants] if not given.get("training_mode"):
            channels = (-1,) + (1,) * (len(x.shape) - 2)
            gain, bias, mean, variance = np.array(constants, np.float64).reshape(4, *channels)
            deviation = np.sqrt(variance + given.get("epsilon", 1e-5))
            return x.plus(-mean).over(deviation).times(gain).plus(bias)
        case "Add", [Tensor() as x, np.ndarray() as c] | [np.ndarray() as c, Tensor() as x]:
            return x.plus(c)
        case "Mul", [Tensor() as x, np.ndarray() as c] | [np.ndarray() as c, Tensor() as x]:
            return x.times(c)
        case "Sub", [Tensor() as x, np.ndarray() as c]:
            return x.plus(-c)
        case "Sub", [np.ndarray() as c, Tensor() as x]:
            return x.times(-1).plus(c)
        case "Div", [Tensor() as x, np.ndarray() as c]:
            return x.over(c)
        case "Identity", [Tensor() as x]:
            return x
        case "Shape", [Tensor() as x]:
            return np.array(x.shape[given.get("start") : given.get("end")], np.int64)
        case "Flatten" | "Reshape" | "Squeeze" | "Unsqueeze", [Tensor() as x, *rest]:
            return x.reshaped(shape_after(op_type, x.shape, rest, given))
        case "Transpose", [Tensor() as x] if "perm" in given:
            return x.transposed(given["perm"])
        case "Softmax" | "LogSoftmax", [Tensor(holds="sums", shape=[_, _]) as x] if given.get(
            "axis", 1
        ) in (1, -1):
            return replace(x, holds="probabilities")
    raise InputError("is used in a way that is no part of a binarised network in inference")


def _quant(x: Tensor, bits: float, given: Mapping[str, Any]) -> Tensor:
    if (limits := code_limits(bits, given)) is None:
        return x.signs()
    if x.holds != "features" and bits == 1:
        raise InputError("gives 0 or 1, and nc_bnn's activations are -1 or +1")
    x = x.rounded(range(math.ceil(limits[0]), math.floor(limits[1]) + 1))
    if (mode := given.get("rounding_mode", b"ROUND").decode().upper()) not in _TO_NEAREST:
        raise InputError(f"rounds by {mode}, and nc_bnn's inputs are rounded to the nearest")
    return x


def _is_padded(weights: NDArray[Any], given: Mapping[str, Any]) -> bool:
    if weights.shape[2:] != (3, 3):
        raise InputError(f"has a kernel of {'x'.join(map(str, weights.shape[2:]))}, not 3x3")
    _check_attributes(given, strides=[1, 1], dilations=[1, 1], group=1)
    pads = given.get("pads", [0] * 4)
    if pads not in ([0] * 4, [1] * 4):
        raise InputError(f"has pads {pads}, and nc_bnn pads all sides by 1, or none")
    return any(pads) or given.get("auto_pad", b"").startswith(b"SAME")


def _check_pooling(x: Tensor, given: Mapping[str, Any]) -> None:
    with_defaults = {"strides": [1, 1], **given}
    _check_attributes(with_defaults, kernel_shape=[2, 2], strides=[2, 2])
    _check_attributes(given, dilations=[1, 1], pads=[0] * 4)
    rounds_up = given.get("ceil_mode") or given.get("auto_pad", b"").startswith(b"SAME")
    if rounds_up and any(each % 2 for each in x.shape[2:]):
        raise InputError("keeps an odd last row or column, which nc_bnn leaves out")


def _check_attributes(given: Mapping[str, Any], **needed: object) -> None:
    for name, value in needed.items():
        if given.get(name, value) != value:
            raise InputError(f"has {name} {given[name]}, and nc_bnn takes only {value}")
