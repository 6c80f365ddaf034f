# SPDX-License-Identifier: Apache-2.0
"""The commands that build and run a simulation, for each simulator."""

import os
import shlex
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cocotb

from neurocores_flow.hdl.vhdl import RUN_OPTIONS, STANDARD, VERILATOR_WAIVERS, Conversion
from neurocores_flow.sim.builds import (
    VERILATOR_INTERMEDIATES,
    BuildRecipe,
    build_folder,
    refuse_spaces,
)
from neurocores_flow.sim.cocotb_adapter import simulator_commands
from neurocores_flow.sim.request import Request
from neurocores_flow.tools import require, require_libpython
from neurocores_tb.env.job import INIT_PREFIX

# Variables with which a user's shell would change which tests run, or where results go.
_FOREIGN = ("COCOTB_", "GPI_", "PYGPI_", "PYTEST_")
_COMPILER_PLUS = ("+define+", "+incdir+", "+libext+")  # these are no plusargs
# A failed assertion lets the run go on, as on Icarus. The log then tells in which test it fired.
_VERILATOR_GO_ON, _GHDL_GO_ON = "+verilator+error+limit+2000000000", "--assert-level=failure"
_EXPOSED = "toplevel.vlt"  # tells Verilator which signals cocotb needs
# GHDL reads init files onto its stack, and those of a large model need more than the usual 8 MB.
_LARGE_STACK = ("sh", "-c", 'ulimit -s "$(ulimit -H -s)"; exec "$@"', "sh")
# Warnings are for `lint`, but $error and $fatal at elaboration must still stop a build.
_VERILATOR_ARGS = (
    "--assert",
    "--no-timing",
    "-Wno-fatal",
    "-Werror-USERERROR",
    "-Werror-USERFATAL",
)
# The run-time library polls every watched signal several times a cycle, through small functions
# that its default, -Os, does not inline.
_VERILATOR_OPTIMISATION = ("OPT_FAST=-O1", "OPT_GLOBAL=-O2")


@dataclass(frozen=True)
class Commands:
    recipe: BuildRecipe
    run: list[str]
    init_files: dict[str, str]  # read at the start of a run, or by the conversion
    trace: str  # the file that a run with waves writes


def commands(request: Request) -> Commands:
    require_libpython()
    tool, toplevel = require(request.simulator), request.toplevel
    sources, init_files = toplevel.source_files, request.init_files
    parameters: dict[str, object] = dict(request.build.values())
    if init_files:
        parameters["INIT"] = INIT_PREFIX if toplevel.language == "VHDL" else f'"{INIT_PREFIX}"'
    converts = toplevel.language == "VHDL" and request.simulator != "ghdl"
    if request.variant.netlist:
        sources, parameters, converts = list(request.variant.netlist), {}, False

    tools = [tool.identity, converts and require("ghdl").identity]
    tools += [cocotb.__version__, version("cocotb-test")]
    facts = [tools, cocotb.__file__, sources, parameters, init_files, request.waves]
    compile_args, plus_args = _extra_args(request)
    facts += [request.variant.compile_args, compile_args]
    named = [path for path in map(Path, compile_args) if path.is_absolute() and path.is_file()]
    name = f"{toplevel.name}-{request.simulator}"
    folder = build_folder(
        request.build_dir, name, facts, [*sources, *toplevel.header_files, *named, Path(__file__)]
    )

    conversion = None
    if converts:
        conversion = Conversion(toplevel.name, sources, parameters, folder)
        sources, parameters = [conversion.verilog], {}
    environment = {k: v for k, v in tool.environment().items() if not k.startswith(_FOREIGN)}
    # Else cocotb has pytest rewrite the assertions of numpy and scipy too, seconds at each start.
    environment["COCOTB_REWRITE_ASSERTION_FILES"] = ""
    environment.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads spin while numpy loads
    options = _OPTIONS[request.simulator](request, folder, sources)
    options["compile_args"] += compile_args
    options["plus_args"] = [*options.get("plus_args", []), *plus_args]
    made = simulator_commands(
        request.simulator,
        environment,
        toplevel=toplevel.name,
        module="neurocores_tb.env.entry",
        parameters=parameters,
        sim_build=folder,
        seed=request.seed,
        **options,
    )
    files = init_files | {
        _EXPOSED: f'`verilator_config\npublic_flat_rw -module "{toplevel.name}" -var "*"\n'
    }
    intermediates = VERILATOR_INTERMEDIATES if request.simulator == "verilator" else ()
    recipe = BuildRecipe(folder, files, conversion, made.build, made.environment, intermediates)
    run = [*_LARGE_STACK, *made.run] if request.simulator == "ghdl" else made.run
    return Commands(recipe, run, init_files, _trace(request))


def _extra_args(request: Request) -> tuple[list[str], list[str]]:
    """Split the user's arguments into those for the compiler and those for the run."""
    words = shlex.split(request.extra_args)
    plus_args = [each for each in words if each[:1] == "+" and not each.startswith(_COMPILER_PLUS)]
    compile_args = [each for each in words if each not in plus_args]
    if request.simulator == "verilator" and {"--trace", "--trace-fst"} & {*compile_args}:
        plus_args.append("--trace")  # cocotb's program writes a trace only when asked again
    return compile_args, plus_args


def _trace(request: Request) -> str:
    """GHDL's FST files lack records and arrays, which its own format has."""
    return f"{request.toplevel.name}.{'ghw' if request.simulator == 'ghdl' else 'fst'}"


def _verilog(request: Request, sources: list[Path]) -> dict[str, Any]:
    names = [os.fspath(path) for path in sources]
    includes = [os.fspath(request.toplevel.rtl_dir)]
    return {
        "verilog_sources": names,
        "includes": includes,
        "timescale": "1ns/1ns",
        "waves": request.waves,
    }


def _is_verilog_2005(request: Request) -> bool:
    """Return whether to compile as plain Verilog, in which a word such as `bit` may be a name."""
    return request.toplevel.language == "Verilog" and not request.variant.netlist


def _icarus(request: Request, folder: Path, sources: list[Path]) -> dict[str, Any]:
    standard = ["-g2005"] if _is_verilog_2005(request) else []
    # With -N, $stop ends the run with an error and prompts no one.
    options = {"compile_args": [*standard, *request.variant.compile_args], "sim_args": ["-N"]}
    return _verilog(request, sources) | options


def _verilator(request: Request, folder: Path, sources: list[Path]) -> dict[str, Any]:
    refuse_spaces([folder, *sources, Path(cocotb.__file__)])
    waivers = VERILATOR_WAIVERS if request.toplevel.language == "VHDL" else ()
    standard = ["--default-language", "1364-2005"] if _is_verilog_2005(request) else []
    trace = ["--trace", "--trace-file", _trace(request)] if request.waves else []
    return _verilog(request, sources) | {
        "compile_args": [
            *_VERILATOR_ARGS,
            *standard,
            *waivers,
            *request.variant.compile_args,
            os.fspath(folder / _EXPOSED),
        ],
        "make_args": [f"-j{os.cpu_count()}", *_VERILATOR_OPTIMISATION],
        "plus_args": [_VERILATOR_GO_ON, *trace],
    }


def _ghdl(request: Request, folder: Path, sources: list[Path]) -> dict[str, Any]:
    trace = [f"--wave={_trace(request)}"] if request.waves else []
    return {
        "vhdl_sources": [os.fspath(path) for path in sources],
        "compile_args": [STANDARD, f"--workdir={folder}"],
        "sim_args": [*RUN_OPTIONS, _GHDL_GO_ON, *trace],
        "waves": False,  # `sim_args` names the file
    }


_OPTIONS = {"icarus": _icarus, "verilator": _verilator, "ghdl": _ghdl}
