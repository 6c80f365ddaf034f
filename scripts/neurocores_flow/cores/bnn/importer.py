# SPDX-License-Identifier: Apache-2.0
"""What `neurocores import` needs to bring a binarised network to `nc_bnn`."""

import numpy as np
import onnx

from neurocores.bnn import BnnBuild, BnnLayer, BnnModel
from neurocores.errors import InputError
from neurocores_flow.cores.bnn.qonnx_import.convert import estimator_of
from neurocores_flow.cores.bnn.qonnx_import.graph import is_binarised, read_network
from neurocores_flow.importing.classes import name_outputs
from neurocores_flow.importing.comparison import compare, score_notes
from neurocores_flow.importing.request import Claim, Imported, Request
from neurocores_flow.importing.runtime import run_graph

BUILD = BnnBuild

_ADVICE = (
    "The layers are exact, so look for features halfway between two codes of the input's Quant, "
    "which the graph rounds to even and the model up; or raise --max-loss."
)


def claim(graph: onnx.GraphProto) -> Claim:
    return Claim.OWN_KIND if is_binarised(graph) else Claim.NONE


def import_network(request: Request, like: BnnBuild | None) -> Imported:
    """Import the network. It has no widths to choose, so the build `like` changes nothing."""
    network = read_network(request.model)
    if request.task == "regress":
        raise InputError("--task is regress, but the graph is binarised, and nc_bnn classifies")
    rows = request.table.rows(network.features, "classify")
    outputs = run_graph(network.model, network.model.graph.output[0].name, rows.features)
    winners = outputs.argmax(axis=1)
    classes = name_outputs(outputs.shape[1], None, request.labels, rows.target, winners)
    estimator = estimator_of(network, classes.labels, rows.features)
    comparison, expected = compare(estimator, request.table, rows, classes, winners)
    notes = rows.notes if expected is None else rows.notes + score_notes(winners, expected)
    model = estimator.model_
    summary = (
        f"nc_bnn {', '.join(map(_layer_text, model.layers))}",
        f"  input          {_input_text(model)}",
        f"  weights        {sum(np.size(each.weights) for each in model.layers)} bits",
        classes.line(),
        *comparison.lines(),
    )
    return Imported(estimator, summary, notes, comparison.fault(request.max_loss), _ADVICE)


def _input_text(model: BnnModel) -> str:
    sizes = model.shape if model.layers[0].convolves else (model.inputs,)
    order = ", one channel after another" if model.channels_first else ""
    return f"{'x'.join(map(str, sizes))} {'bits' if model.binary_input else 'bytes'}{order}"


def _layer_text(layer: BnnLayer) -> str:
    kind = "padded conv" if layer.pad else "conv" if layer.convolves else "dense"
    return f"{kind} {layer.neurons}{', pool' if layer.pool else ''}"
