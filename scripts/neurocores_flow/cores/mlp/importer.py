# SPDX-License-Identifier: Apache-2.0
"""What `neurocores import` needs to bring a dense network to `nc_mlp`."""

from collections.abc import Iterator
from pathlib import Path

import onnx

from neurocores.mlp import MlpBuild
from neurocores.mlp.dense import sizes
from neurocores_flow.cores.mlp.onnx_import.classifier import Classification
from neurocores_flow.cores.mlp.onnx_import.convert import Conversion, convert
from neurocores_flow.cores.mlp.onnx_import.regressor import Regression
from neurocores_flow.importing.request import Claim, Imported, Request

BUILD = MlpBuild


def claim(graph: onnx.GraphProto) -> Claim:
    return Claim.DEFAULT


def import_network(request: Request, like: MlpBuild | None) -> Imported:
    table = request.table
    done = convert(
        request.model,
        table.path,
        target=table.target,
        labels=request.labels,
        task=request.task,
        header=table.header,
        decimal=table.decimal,
        like=like,
    )
    fault = done.comparison.fault(request.max_loss)
    advice = _advice(done, request.max_loss, request.like)
    return Imported(done.estimator, tuple(_summary(done)), done.notes, fault, advice)


def _advice(done: Conversion, max_loss: float, like: Path | None) -> str:
    if done.network.rounds and done.reading.fault(max_loss):
        return (
            "The graph rounds its values more coarsely than nc_mlp, which cannot copy that. "
            "Quantise its activations to more bits, import the float network, or raise --max-loss."
        )
    if isinstance(done, Regression):
        if done.reading.fault(max_loss):
            return "Rounding is not the cause: look for an operator that works across rows."
        if done.far:
            return f"The value at {done.far} is far from the other rows; try a table without such."
    elif done.reading.fault(max_loss):
        return (
            "Rounding is not the cause: even in floating point, the largest output of the dense "
            f"layers is onnxruntime's answer on only {done.reading.agreed} rows. Look for outputs "
            "that tie, or an operator that works across rows."
        )
    retrain = "Retrain with ReLU, scaled features or weight decay, or raise --max-loss."
    if like:
        return f"These widths are those of {like}; without --like, others are tried. {retrain}"
    return retrain


def _summary(done: Conversion) -> Iterator[str]:
    network, model = done.network, done.estimator.model_
    layers = network.layers if isinstance(done, Regression) else network.class_layers
    activations = "".join(
        f", {each.activation if name == 'sigmoid' else name}"
        for each, name in zip(layers[:-1], model.activations, strict=False)
    )
    yield f"nc_mlp {'-'.join(map(str, sizes(layers)))}{activations}"
    yield f"  widths         WEIGHT_W={model.weight_w} VALUE_FRAC={model.value_frac}"
    yield f"  stored bits    {model.stored_bits(done.estimator.build())}"
    yield from _error_lines(done) if isinstance(done, Regression) else _class_lines(done)


def _error_lines(done: Regression) -> Iterator[str]:
    error = done.comparison
    kind = "probabilities" if done.network.gives_probabilities else "real values"
    yield f"  outputs        {kind} ({done.reason})"
    yield f"  error          RMS {error.rms:.3g}, at most {error.largest:.3g}, against onnxruntime"
    yield f"  worst output   RMS {error.percent:.2f}% of its spread"
    if done.scores:
        yield f"  float network  R² {done.scores[0]:.4f}"
        yield f"  integer model  R² {done.scores[1]:.4f}"


def _class_lines(done: Classification) -> Iterator[str]:
    yield done.classes.line()
    if done.network.bare:
        yield f"  one output     taken as a logit: above 0 is {str(done.classes.labels[1])!r}"
    yield from done.comparison.lines()
