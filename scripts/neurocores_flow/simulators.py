"""The commands that build and run a simulation. cocotb-test writes them; it does not run them."""

import hashlib
import os
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import cocotb
from cocotb_test.simulator import Icarus, Verilator

from neurocores.errors import InputError
from neurocores_flow.request import Request
from neurocores_flow.sources import source_files
from neurocores_flow.tools import require, require_libpython
from neurocores_tb.env.job import INIT_PREFIX

# Variables with which a user's shell would change which tests run, or where results go.
_FOREIGN = ("COCOTB_", "GPI_", "PYGPI_", "PYTEST_")


@dataclass(frozen=True)
class Commands:
    folder: Path  # of the build; no other sources, parameters or tool share it
    build: list[list[str]]
    run: list[str]
    environment: dict[str, str]
    trace: str  # the file that a run with waves writes


def commands(request: Request) -> Commands:
    require_libpython()
    tool, name = require(request.simulator), request.toplevel.name
    sources = source_files(request.rtl_dir, request.toplevel.core_file)
    parameters: dict[str, object] = dict(request.build.values())
    if request.toplevel.is_core and request.vectors is None:
        parameters["INIT"] = f'"{INIT_PREFIX}"'
    environment = {k: v for k, v in tool.environment().items() if not k.startswith(_FOREIGN)}
    # Else cocotb has pytest rewrite the assertions of numpy and scipy too, seconds at each start.
    environment["COCOTB_REWRITE_ASSERTION_FILES"] = ""

    facts = [tool.version, cocotb.__version__, cocotb.__file__, parameters, request.waves, sources]
    key = hashlib.sha256(repr(facts).encode())
    for path in [*sources, Path(__file__)]:
        key.update(hashlib.sha256(_read(path)).digest())
    folder = request.build_dir / "sim" / f"{name}-{request.simulator}-{key.hexdigest()[:12]}"

    simulator, options = _SIMULATORS[request.simulator](request, [folder, *sources])
    with mock.patch.dict(os.environ, environment, clear=True):
        made = simulator(
            toplevel=name,
            module="neurocores_tb.entry",
            verilog_sources=[os.fspath(path) for path in sources],
            parameters=parameters,
            sim_build=folder,
            seed=request.seed,
            waves=request.waves,
            timescale="1ns/1ns",
            force_compile=True,
            **options,
        )
        # It has taken these signals, for a process that it will not start.
        signal.signal(signal.SIGINT, made.old_sigint_h)
        signal.signal(signal.SIGTERM, made.old_sigterm_h)
        made.set_env()
        *build, run = made.build_command()
    return Commands(folder, build, run, made.env, f"{name}.fst")


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the source {path}: {error.strerror}") from None


def _icarus(request: Request, paths: list[Path]) -> tuple[Any, dict[str, Any]]:
    return Icarus, {"sim_args": ["-N"]}  # $stop ends the run with an error, and prompts no one


def _verilator(request: Request, paths: list[Path]) -> tuple[Any, dict[str, Any]]:
    for path in (*paths, Path(cocotb.__file__)):
        if " " in os.fspath(path):
            raise InputError(f"Verilator cannot build with a space in a path, as in {path.parent}")
    trace = ["--trace", "--trace-file", f"{request.toplevel.name}.fst"]
    return Verilator, {
        "compile_args": ["--assert"],
        # Python sets the pace of a run, so optimising the model costs more than it saves.
        "make_args": [f"-j{os.cpu_count()}", "OPT_FAST=-O0"],
        "plus_args": trace if request.waves else [],
    }


_SIMULATORS = {"icarus": _icarus, "verilator": _verilator}
