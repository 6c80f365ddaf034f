"""The `neurocores` command. Exit status: 0 all well, 1 a check failed, 2 wrong input or use."""

import sys

import typer

from neurocores.errors import CheckError, InputError
from neurocores_flow.cli import (
    bench,
    checkout,
    compress,
    export,
    import_onnx,
    merge,
    mutant,
    new,
    predict,
    reproduce,
    signoff,
    sim,
    synth,
    train,
    verify,
    with_tool,
)
from neurocores_flow.cli.console import err
from neurocores_flow.jobs.process import exit_on_termination

app = typer.Typer(
    help="Small neural networks as HDL cores, shown bit-exact against golden models.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command("list")(sim.list_toplevels)
app.command()(new.new)
app.command()(sim.sim)
app.command()(sim.waves)
app.command()(train.train)
app.command()(predict.predict)
app.command()(export.export)
app.command("with", context_settings=with_tool.SETTINGS)(with_tool.with_tool)
app.command()(verify.verify)
app.command("import")(import_onnx.import_onnx)
app.command()(reproduce.reproduce)
app.command()(synth.synth)
app.command()(bench.bench)
app.command()(compress.compress)
app.command()(signoff.signoff)
app.command()(mutant.mutant)
app.command()(merge.merge)
app.command()(checkout.lint)
app.command(hidden=True)(checkout.docs)


def main() -> None:
    exit_on_termination()
    try:
        app()
    except (InputError, OSError) as error:
        err.print(f"error: {error}")
        sys.exit(2)
    except CheckError as error:
        err.print(f"FAIL: {error}")
        sys.exit(1)
