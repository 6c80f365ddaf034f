# SPDX-License-Identifier: Apache-2.0
"""Opens an ONNX file, and reads the parts of its graph that do not depend on the core."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import external_data_helper, helper
from onnx.reference import ReferenceEvaluator

from neurocores.errors import InputError
from neurocores_flow.importing.formats import refuse_other_format

# Exporters use these to prepare weights and shapes.
ON_CONSTANTS = frozenset(
    {"Constant", "Identity", "Cast", "Transpose", "Reshape", "Squeeze", "Unsqueeze", "Gather"}
    | {"Slice", "Concat", "Add", "Sub", "Mul", "Div", "Neg", "Sqrt", "Reciprocal", "Max"}
    | {"Min", "Clip", "QuantizeLinear", "DequantizeLinear"}
)

_STANDARD = ("", "ai.onnx")
_OLDEST_OPSET = 7  # before it, broadcasting had other rules
_QDQ_OPSET = 21  # onnx evaluates no older QDQ operator, and this one extends them


@contextmanager
def opened(path: Path) -> Iterator[onnx.ModelProto]:
    """Yield a file's model with its weights. Any error within becomes one that names the file."""
    if path.is_dir():
        refuse_other_format(path, b"")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    try:
        model = onnx.load_model_from_string(content)
        _load_external_data(model, path.parent)
        yield model
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # protobuf, onnx and numpy each have their own
        refuse_other_format(path, content)
        cause = " ".join(str(error).split())
        raise InputError(f"{path} is damaged, or is no ONNX model: {cause}") from None


def opset_of(model: onnx.ModelProto) -> int:
    opset = max(each.version for each in model.opset_import if each.domain in _STANDARD)
    if opset < _OLDEST_OPSET:
        raise InputError(f"it has opset {opset}; export it with {_OLDEST_OPSET} or later")
    return int(opset)


def operator_of(node: onnx.NodeProto) -> str:
    return node.op_type if node.domain in _STANDARD else f"{node.domain}.{node.op_type}"


def attributes_of(node: onnx.NodeProto) -> dict[str, Any]:
    return {each.name: helper.get_attribute_value(each) for each in node.attribute}


def input_of(graph: onnx.GraphProto, core: str) -> tuple[str, tuple[int, ...]]:
    """Return the name and shape of the graph's one input. A free number of rows is given as 0."""
    constants = {each.name for each in graph.initializer}
    inputs = [each for each in graph.input if each.name not in constants]
    if len(inputs) != 1:
        names = ", ".join(repr(each.name) for each in inputs)
        raise InputError(f"it has {len(inputs)} inputs ({names}), and {core} takes one")
    tensor = inputs[0].type.tensor_type
    if tensor.elem_type not in (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE):
        kind = onnx.TensorProto.DataType.Name(tensor.elem_type)
        raise InputError(f"its input is {kind}; export it with FLOAT or DOUBLE")
    shape = [each.dim_value for each in tensor.shape.dim]
    if min(shape[1:] or shape, default=0) < 1:
        raise InputError("its input has no fixed number of features; export it with one")
    return inputs[0].name, (max(shape[0], 0), *shape[1:])


def evaluated(node: onnx.NodeProto, values: Mapping[str, Any], opset: int) -> NDArray[Any]:
    """Return the first output of a standard operator whose inputs are all arrays in `values`."""
    feeds = {name: values[name] for name in node.input if name}
    version = max(opset, _QDQ_OPSET) if node.op_type.endswith("izeLinear") else opset
    opsets = [helper.make_opsetid("", version)]
    function = helper.make_function("", "fold", list(feeds), node.output, [node], opsets)
    results = ReferenceEvaluator(function).run(None, feeds, attributes={})
    return np.asarray(next(iter(results)))


def shape_after(
    op_type: str, shape: tuple[int, ...], constants: Sequence[Any], given: Mapping[str, Any]
) -> tuple[int, ...]:
    """Return the shape that a Flatten, Reshape, Squeeze or Unsqueeze makes of `shape`."""
    if op_type == "Flatten":
        axis = given.get("axis", 1)
        return math.prod(shape[:axis]), math.prod(shape[axis:])
    if op_type == "Reshape":
        sizes = [size or shape[axis] for axis, size in enumerate(constants[0].tolist())]
        free = math.prod(shape) // abs(math.prod(sizes))
        return tuple(free if size == -1 else size for size in sizes)
    axes = constants[0] if constants and constants[0] is not None else given.get("axes")
    blank = np.broadcast_to(0, shape)
    if axes is None:
        return blank.squeeze().shape
    return (np.expand_dims if op_type == "Unsqueeze" else np.squeeze)(blank, tuple(axes)).shape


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
