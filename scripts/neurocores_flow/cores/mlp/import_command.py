# SPDX-License-Identifier: Apache-2.0
"""`neurocores import`."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from neurocores.errors import InputError
from neurocores_flow.cli.console import err, out, report_notes
from neurocores_flow.cli.table_options import Decimal, Header, verify_command

if TYPE_CHECKING:
    from neurocores.mlp import MlpBuild
    from neurocores_flow.cores.mlp.onnx_import.classifier import Classification
    from neurocores_flow.cores.mlp.onnx_import.convert import Conversion
    from neurocores_flow.cores.mlp.onnx_import.regressor import Regression


def import_command(
    model: Annotated[Path, typer.Argument(metavar="MODEL.onnx")],
    calibrate: Annotated[
        Path, typer.Option(metavar="DATA.csv", help="Typical rows, in the network's column order.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL.npz")],
    target: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="The labels or values; by default a spare last column."
        ),
    ] = None,
    labels: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="The class of each output, in order.")
    ] = None,
    task: Annotated[
        Literal["classify", "regress"] | None,
        typer.Option(help="Whether the outputs pick a class or are real values."),
    ] = None,
    lanes: Annotated[int | None, typer.Option(help="The core's parallelism; 1 by default.")] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="OLD.npz", help="Make a model for the core exported for this one."),
    ] = None,
    max_loss: Annotated[
        float,
        typer.Option(
            metavar="POINTS",
            help="The accuracy that may be lost; 1 allows real outputs an error of 5%.",
        ),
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
            task=task,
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
    from neurocores_flow.cores.mlp.onnx_import.regressor import Regression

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


def _summary(done: "Conversion") -> Iterator[str]:
    from neurocores.mlp.dense import sizes
    from neurocores_flow.cores.mlp.onnx_import.regressor import Regression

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


def _error_lines(done: "Regression") -> Iterator[str]:
    error = done.comparison
    kind = "probabilities" if done.network.gives_probabilities else "real values"
    yield f"  outputs        {kind} ({done.reason})"
    yield f"  error          RMS {error.rms:.3g}, at most {error.largest:.3g}, against onnxruntime"
    yield f"  worst output   RMS {error.percent:.2f}% of its spread"
    if done.scores:
        yield f"  float network  R² {done.scores[0]:.4f}"
        yield f"  integer model  R² {done.scores[1]:.4f}"


def _class_lines(done: "Classification") -> Iterator[str]:
    from neurocores_flow.data.cells import listed

    counts, names = done.comparison, done.classes.labels.astype(str).tolist()
    yield f"  classes        {listed(names)} ({done.classes.source})"
    if done.network.bare:
        yield f"  one output     taken as a logit: above 0 is {names[1]!r}"
    agreed = f"{counts.agreed} of {counts.rows} rows"
    yield f"  agreement      {counts.agreed / counts.rows:.2%} ({agreed}) with onnxruntime"
    if counts.float_right is not None and counts.integer_right is not None:
        yield f"  float network  accuracy {counts.float_right / counts.rows:.2%}"
        yield f"  integer model  accuracy {counts.integer_right / counts.rows:.2%}"
