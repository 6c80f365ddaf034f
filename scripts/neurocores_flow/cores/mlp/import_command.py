# SPDX-License-Identifier: Apache-2.0
"""`neurocores import`."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neurocores.errors import InputError
from neurocores_flow.cli.console import err, out, report_notes
from neurocores_flow.cli.table_options import Decimal, Header, verify_command

if TYPE_CHECKING:
    from neurocores.mlp import MlpBuild
    from neurocores_flow.cores.mlp.onnx_import.convert import Conversion


def import_command(
    model: Annotated[Path, typer.Argument(metavar="MODEL.onnx")],
    calibrate: Annotated[
        Path, typer.Option(metavar="DATA.csv", help="Typical rows, in the network's column order.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL.npz")],
    target: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The labels; by default a spare last column."),
    ] = None,
    labels: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="The class of each output, in order.")
    ] = None,
    lanes: Annotated[int | None, typer.Option(help="The core's parallelism; 1 by default.")] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="OLD.npz", help="Make a model for the core exported for this one."),
    ] = None,
    max_loss: Annotated[
        float, typer.Option(metavar="POINTS", help="The accuracy that may be lost.")
    ] = 1.0,
    header: Header = None,
    decimal: Decimal = None,
) -> None:
    """Bring a dense network from PyTorch, Keras or skl2onnx to nc_mlp."""
    if find_spec("onnx") is None or find_spec("onnxruntime") is None:
        raise InputError("import needs the onnx extra: pip install 'neurocores[onnx]'")
    from neurocores.mlp import MlpBuild
    from neurocores.modelfile import check_writable, save
    from neurocores_flow.cores.mlp.onnx_import.convert import convert

    if lanes is not None:
        MlpBuild(lanes=lanes)
    if not 0 <= max_loss <= 100:
        raise InputError(f"--max-loss is {max_loss:g}; it must be 0 to 100")
    check_writable(output)
    build = _build_of(like, lanes) if like else None

    with err.status("importing"):
        done = convert(
            model,
            calibrate,
            target=target,
            labels=labels,
            header=header,
            decimal=decimal,
            like=build,
        )
    if lanes is not None:
        done.estimator.lanes = lanes
    report_notes(done.notes)
    for line in _summary(done):
        out.print(line)
    if fault := done.comparison.fault(max_loss):
        out.print(f"FAIL: the integer model {fault}, so {output} was not written.", style="red")
        out.print(_advice(done, max_loss, like))
        raise typer.Exit(1)
    save(done.estimator, output)
    out.print(f"Saved {output}. Next: {verify_command(output, calibrate, header, decimal)}")


def _build_of(like: Path, lanes: int | None) -> "MlpBuild":
    from neurocores.mlp import MlpBuild
    from neurocores.modelfile import load

    old = load(like)
    build = old.build()
    if not isinstance(build, MlpBuild):
        raise InputError(
            f"--like {like} is a model for another core ({type(old).__name__}), "
            "and import makes models for nc_mlp"
        )
    if lanes not in (None, build.lanes):
        raise InputError(f"--lanes is {lanes}, but the build of {like} has LANES={build.lanes}")
    return build


def _advice(done: "Conversion", max_loss: float, like: Path | None) -> str:
    if done.reading.fault(max_loss):
        return (
            "Rounding is not the cause: even in floating point, the largest output of the dense "
            f"layers is onnxruntime's answer on only {done.reading.agreed} rows. Look for outputs "
            "that tie, or an operator that works across rows."
        )
    retrain = "Retrain with ReLU, scaled features or weight decay, or raise --max-loss."
    if like:
        return f"These widths are those of {like}; without --like, others are tried. {retrain}"
    return retrain


def _summary(done: "Conversion") -> Iterator[str]:
    from neurocores.mlp.dense import sizes
    from neurocores_flow.data.cells import listed

    layers, model, counts = done.network.layers, done.estimator.model_, done.comparison
    names = done.classes.labels.astype(str).tolist()
    activations = "".join(f", {each.activation}" for each in layers[:-1])
    yield f"nc_mlp {'-'.join(map(str, sizes(layers)))}{activations}"
    yield f"  classes        {listed(names)} ({done.classes.source})"
    if done.network.bare:
        yield f"  one output     taken as a logit: above 0 is {names[1]!r}"
    yield f"  widths         WEIGHT_W={model.weight_w} VALUE_FRAC={model.value_frac}"
    yield f"  stored bits    {model.stored_bits(done.estimator.build())}"
    agreed = f"{counts.agreed} of {counts.rows} rows"
    yield f"  agreement      {counts.agreed / counts.rows:.2%} ({agreed}) with onnxruntime"
    if counts.float_right is not None and counts.integer_right is not None:
        yield f"  float network  accuracy {counts.float_right / counts.rows:.2%}"
        yield f"  integer model  accuracy {counts.integer_right / counts.rows:.2%}"
