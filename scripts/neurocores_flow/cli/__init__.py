# SPDX-License-Identifier: Apache-2.0
"""The `neurocores` command. Exit status: 0 all well, 1 a check failed, 2 wrong input or use."""

import ast
import atexit
import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from neurocores.errors import CheckError, InputError
from neurocores_flow.cores import core_commands
from neurocores_flow.jobs.process import exit_on_termination
from neurocores_flow.sim.cocotb_variables import ignored_notes

# Each command's function, as MODULE.FUNCTION in neurocores_flow, in the order of the help.
COMMANDS = {
    "list": "cli.sim.list_toplevels",
    "new": "cli.new.new",
    "sim": "cli.sim.sim",
    "waves": "cli.sim.waves",
    "train": "cli.train.train",
    "import": "cli.import_network.import_network",
    "compare": "cli.compare.compare",
    "predict": "cli.predict.predict",
    "export": "cli.export.export",
    "with": "cli.with_tool.with_tool",
    "verify": "cli.verify.verify",
    "restore": "cli.restore.restore",
    **core_commands(),
    "reproduce": "cli.reproduce.reproduce",
    "synth": "cli.synth.synth",
    "board": "cli.board.board",
    "run": "cli.run.run",
    "bench": "cli.bench.bench",
    "signoff": "cli.signoff.signoff",
    "mutant": "cli.mutant.mutant",
    "merge": "cli.merge.merge",
    "lint": "cli.checkout.lint",
    "docs": "cli.checkout.docs",
}
_HIDDEN = {"docs"}
_SIMULATING = {"verify", "signoff", "mutant", "bench", "reproduce"}  # besides `sim`


class _LazyGroup(TyperGroup):
    """Imports a command's module only when that command is run."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = {name: TyperCommand(name, hidden=name in _HIDDEN) for name in COMMANDS}

    def format_help(self, ctx: Any, formatter: Any) -> None:
        for name, command in self.commands.items():
            command.help = _docstring(name)
        super().format_help(ctx, formatter)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            self.commands[args[0]] = _load(args[0])
        if args[0] in _SIMULATING:
            for note in ignored_notes(args[0]):
                print(f"note: {note}", file=sys.stderr)
        return super().resolve_command(ctx, args)


def _load(name: str) -> Any:
    module_name, function = COMMANDS[name].rsplit(".", 1)
    if name == "sim":  # numpy's idle threads would spin while it loads
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    module = import_module(f"neurocores_flow.{module_name}")
    single = typer.Typer(add_completion=False)
    settings = getattr(module, "CONTEXT_SETTINGS", None)
    single.command(name, context_settings=settings)(getattr(module, function))
    return typer.main.get_command(single)


def _docstring(name: str) -> str | None:
    """Return a command's docstring from its source, which is far quicker than importing it."""
    module, function = COMMANDS[name].rsplit(".", 1)
    source = Path(__file__).parents[1] / f"{module.replace('.', '/')}.py"
    body = ast.parse(source.read_bytes()).body
    functions = {each.name: each for each in body if isinstance(each, ast.FunctionDef)}
    return ast.get_docstring(functions[function])


app = typer.Typer(
    cls=_LazyGroup,
    callback=lambda: None,  # without one, Typer makes no group of an app that has no commands
    help="Small neural networks as HDL cores, shown bit-exact against golden models.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def main() -> None:
    exit_on_termination()
    # Imports make many objects and little garbage, so searching them for it only costs time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (InputError, OSError, CheckError) as error:
        from neurocores_flow.cli.console import err

        is_check = isinstance(error, CheckError)
        err.print(f"{'FAIL' if is_check else 'error'}: {error}")
        sys.exit(1 if is_check else 2)
