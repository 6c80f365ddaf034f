# SPDX-License-Identifier: Apache-2.0
"""Converts an ONNX file to an estimator, and measures the loss on a calibration table."""

from pathlib import Path

import numpy as np

from neurocores.errors import InputError
from neurocores.mlp.build import MlpBuild
from neurocores.mlp.quantise import WIDTHS
from neurocores_flow.cores.mlp.onnx_import.classifier import Classification, convert_classifier
from neurocores_flow.cores.mlp.onnx_import.evidence import find_doubt
from neurocores_flow.cores.mlp.onnx_import.graph import DenseNetwork, read_network
from neurocores_flow.cores.mlp.onnx_import.regressor import Regression, convert_regressor
from neurocores_flow.cores.mlp.onnx_import.runtime import Reference
from neurocores_flow.cores.mlp.onnx_import.table import calibration_rows
from neurocores_flow.data import Rows
from neurocores_flow.importing.table import Table, Task

Conversion = Classification | Regression


def convert(
    model: Path,
    calibrate: Path,
    *,
    target: str | None = None,
    labels: str | None = None,
    task: Task | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    like: MlpBuild | None = None,
) -> Conversion:
    """Quantise the network for the table's rows; with `like`, so that it runs on that build."""
    network, table = read_network(model), Table(calibrate, target, header, decimal)
    _check_task(network, task, labels)
    rows = calibration_rows(table, network, "classify")
    reference = Reference.of(network, rows)
    widths = [(like.weight_w, like.value_frac)] if like else WIDTHS
    done: Conversion
    if reason := _why_real(network, rows, reference, task, named=labels is not None):
        if rows.target is not None and network.answer.width == 1:
            rows = calibration_rows(table, network, "regress")
            reference = Reference.of(network, rows)
        done = convert_regressor(network, rows, reference.finite_values(rows), reason, widths)
    else:
        done = convert_classifier(
            network, table, rows, reference, labels, widths, asked=task is not None
        )
    return done


def _check_task(network: DenseNetwork, task: Task | None, labels: str | None) -> None:
    if task == "regress" and labels is not None:
        raise InputError("--labels names classes, and --task regress has none")
    if task == "regress" and network.picks_class:
        raise InputError(
            "--task is regress, but the graph picks a class; for its logits, export it with no "
            "Softmax, ArgMax or class labels"
        )
    if network.real_because and (task == "classify" or labels is not None):
        option = "--task classify" if task else "--labels"
        raise InputError(f"{option} needs a network that picks a class, but {network.real_because}")


def _why_real(
    network: DenseNetwork, rows: Rows, reference: Reference, task: Task | None, *, named: bool
) -> str | None:
    """Return why the outputs are taken as real values, or None if they pick a class."""
    if task == "regress":
        return "from --task"
    if network.real_because:
        return network.real_because
    if task or named or network.picks_class:
        return None
    unless = "; --task classify says otherwise"
    if rows.target is not None and rows.target.ndim > 1:
        return f"the table has a target for each output{unless}"
    if network.answer.width > 1:
        doubt = find_doubt(network, reference, rows.lines) if rows.target is None else None
        return f"{doubt.reason}{unless}" if doubt else None
    values = 0 if rows.target is None else len(np.unique(rows.target))
    if values > 2:
        return f"it has one output, and the target has {values} values"
    if values < 2 and network.bare:
        return f"it has one output and no Sigmoid, like a regressor{unless}"
    return None
