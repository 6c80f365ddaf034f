"""The commands that build and run a simulation. cocotb-test writes them; it does not run them."""

import os
import signal
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest import mock

import cocotb
from cocotb_test.simulator import Ghdl, Icarus, Verilator

from neurocores_flow.builds import VERILATOR_INTERMEDIATES, Recipe, build_folder, refuse_spaces
from neurocores_flow.request import Request
from neurocores_flow.sources import source_files
from neurocores_flow.tools import require, require_libpython
from neurocores_flow.vhdl import RUN_OPTIONS, STANDARD, VERILATOR_WAIVERS, Conversion
from neurocores_tb.env.core_bench import CoreBench
from neurocores_tb.env.job import INIT_PREFIX

# Variables with which a user's shell would change which tests run, or where results go.
_FOREIGN = ("COCOTB_", "GPI_", "PYGPI_", "PYTEST_")
_EXPOSED = "toplevel.vlt"  # tells Verilator which signals cocotb needs


@dataclass(frozen=True)
class Commands:
    recipe: Recipe
    run: list[str]
    init_files: dict[str, str]  # read at the start of a run, or by the conversion
    trace: str  # the file that a run with waves writes


def commands(request: Request) -> Commands:
    require_libpython()
    tool, toplevel = require(request.simulator), request.toplevel
    sources = source_files(request.rtl_dir, toplevel.core_file)
    parameters: dict[str, object] = dict(request.build.values())
    init_files = {}
    if request.has_init_files:
        assert issubclass(toplevel.bench, CoreBench)
        parameters["INIT"] = INIT_PREFIX if toplevel.language == "VHDL" else f'"{INIT_PREFIX}"'
        init_files = {INIT_PREFIX + k: v for k, v in toplevel.bench.init_files(request.build)}
    converts = toplevel.language == "VHDL" and request.simulator != "ghdl"
    if request.variant.netlist:
        sources, parameters, converts = list(request.variant.netlist), {}, False

    tools = [tool.identity, converts and require("ghdl").identity]
    tools += [cocotb.__version__, version("cocotb-test")]
    facts = [tools, cocotb.__file__, sources, parameters, init_files, request.waves]
    facts += [request.variant.compile_args]
    name = f"{toplevel.name}-{request.simulator}"
    folder = build_folder(request.build_dir, name, facts, [*sources, Path(__file__)])

    conversion = None
    if converts:
        conversion = Conversion(toplevel.name, sources, parameters, folder)
        sources, parameters = [conversion.verilog], {}
    simulator, options = _SIMULATORS[request.simulator](request, folder, sources)
    environment = {k: v for k, v in tool.environment().items() if not k.startswith(_FOREIGN)}
    # Else cocotb has pytest rewrite the assertions of numpy and scipy too, seconds at each start.
    environment["COCOTB_REWRITE_ASSERTION_FILES"] = ""
    with mock.patch.dict(os.environ, environment, clear=True):
        made = simulator(
            toplevel=toplevel.name,
            module="neurocores_tb.entry",
            parameters=parameters,
            sim_build=folder,
            seed=request.seed,
            force_compile=True,
            **options,
        )
        # It has taken these signals, for a process that it will not start.
        signal.signal(signal.SIGINT, made.old_sigint_h)
        signal.signal(signal.SIGTERM, made.old_sigterm_h)
        made.set_env()
        *build, run = made.build_command()
    # It would expose every signal to cocotb, which keeps Verilator from optimising any.
    build = [[word for word in command if word != "--public-flat-rw"] for command in build]
    files = init_files | {
        _EXPOSED: f'`verilator_config\npublic_flat_rw -module "{toplevel.name}" -var "*"\n'
    }
    intermediates = VERILATOR_INTERMEDIATES if request.simulator == "verilator" else ()
    recipe = Recipe(folder, files, conversion, build, made.env, intermediates)
    return Commands(recipe, run, init_files, _trace(request))


def _trace(request: Request) -> str:
    return f"{request.toplevel.name}.fst"


def _verilog(request: Request, sources: list[Path]) -> dict[str, Any]:
    names = [os.fspath(path) for path in sources]
    return {"verilog_sources": names, "timescale": "1ns/1ns", "waves": request.waves}


def _icarus(request: Request, folder: Path, sources: list[Path]) -> tuple[Any, dict[str, Any]]:
    # With -N, $stop ends the run with an error and prompts no one.
    options = {"compile_args": list(request.variant.compile_args), "sim_args": ["-N"]}
    return Icarus, _verilog(request, sources) | options


def _verilator(request: Request, folder: Path, sources: list[Path]) -> tuple[Any, dict[str, Any]]:
    refuse_spaces([folder, *sources, Path(cocotb.__file__)])
    waivers = VERILATOR_WAIVERS if request.toplevel.language == "VHDL" else ()
    return Verilator, _verilog(request, sources) | {
        "compile_args": [
            "--assert",
            *waivers,
            *request.variant.compile_args,
            os.fspath(folder / _EXPOSED),
        ],
        "make_args": [f"-j{os.cpu_count()}", "OPT_FAST=-O1"],
        "plus_args": ["--trace", "--trace-file", _trace(request)] if request.waves else [],
    }


def _ghdl(request: Request, folder: Path, sources: list[Path]) -> tuple[Any, dict[str, Any]]:
    trace = [f"--fst={_trace(request)}"] if request.waves else []
    return Ghdl, {
        "vhdl_sources": [os.fspath(path) for path in sources],
        "compile_args": [STANDARD, f"--workdir={folder}"],
        "sim_args": [*RUN_OPTIONS, *trace],
        "waves": False,  # its own would be GHW
    }


_SIMULATORS = {"icarus": _icarus, "verilator": _verilator, "ghdl": _ghdl}
