# SPDX-License-Identifier: Apache-2.0
"""Runs the user's own graph in onnxruntime, which is the reference of every check."""

from typing import Any

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Reals

_ROWS_AT_A_TIME = 4096
_CELLS_AT_A_TIME = 2**19  # bounds the memory that a convolution takes
_FATAL_ONLY = 4  # onnxruntime's log level; its errors arrive as exceptions too


def run_graph(
    model: onnx.ModelProto, output: str, features: Reals, labels: NDArray[Any] | None = None
) -> NDArray[Any]:
    """Return an output of the graph as [row, value]. `labels` orders the values of a ZipMap."""
    try:
        return _run(model, output, features, labels)
    except Exception as error:  # onnxruntime's errors share no other base
        cause = " ".join(str(error).split())
        raise InputError(f"onnxruntime cannot run the network: {cause}") from None


def _run(
    model: onnx.ModelProto, output: str, features: Reals, labels: NDArray[Any] | None
) -> NDArray[Any]:
    """Feed the graph batches of the size that it takes."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, _FATAL_ONLY
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
    (start,) = session.get_inputs()
    first, *row_shape = start.shape
    fixed = isinstance(first, int) and first > 0
    free = min(len(features), _ROWS_AT_A_TIME, _CELLS_AT_A_TIME // features.shape[1] + 1)
    size = (first if row_shape else 1) if fixed else free
    features = features.astype(np.float64 if start.type == "tensor(double)" else np.float32)
    parts = []
    for at in range(0, len(features), size):
        batch = np.resize(features[at : at + size], (size, features.shape[1]))  # repeats rows
        (result,) = session.run([output], {start.name: batch.reshape(-1, *row_shape)})
        if isinstance(result, list):  # ZipMap gives a dict for each row
            assert labels is not None
            result = [[row[label] for label in labels.tolist()] for row in result]
        parts.append(np.reshape(result, (size, -1)))
    return np.concatenate(parts)[: len(features)]
