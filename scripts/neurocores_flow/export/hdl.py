# SPDX-License-Identifier: Apache-2.0
"""The HDL of an export: the sources, their wrapper, and all of it as one Verilog-2005 file."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from neurocores.errors import CheckError, InputError
from neurocores.rtl import RTL_DIR
from neurocores_flow.export.design import Export
from neurocores_flow.export.text import render
from neurocores_flow.hdl.vhdl import Conversion, ConversionError
from neurocores_flow.jobs.process import log_tail, run_logged
from neurocores_flow.sim.builds import write_files
from neurocores_flow.tools import require
from neurocores_tb.env.sources import source_files

_FILE_READER = re.compile(r"  impure function file_words .*?end function file_words;\n", re.DOTALL)
_OWN_ATTRIBUTES = ("src", "hdlname", "unused_bits", "wiretype", "full_case", "always_ff")
_TIMEOUT = 1800  # seconds


def sources(design: Export) -> dict[str, str]:
    """Return each file's text by path, in the order of compilation."""
    name = design.name
    if not design.blocks:
        return _wrapped_core(design, name, name)
    inner = f"{name}_nc_model"
    if design.toplevel.language == "VHDL":
        # The blocks are SystemVerilog, so it joins them as Verilog, under a prefix of its own.
        core = {f"rtl/{inner}.v": _from_vhdl(design, inner, _wrapped_core(design, inner, inner))}
    else:
        core = _wrapped_core(design, name, inner)
    modules = [each.name for each in design.blocks] + (["bus_split"] if design.windows else [])
    blocks = source_files(RTL_DIR, [f"system/nc_{each}.core" for each in modules])
    chain = render("chain.sv", design=design, name=name, inner=inner)
    return _renamed(name, blocks) | core | {f"rtl/{name}.sv": chain}


def single_file(design: Export, files: dict[str, str]) -> str:
    """Return the `sources` as one Verilog-2005 text, with the model built in."""
    if design.is_vhdl:
        return _from_vhdl(design, design.name, files)
    script = [
        f"read_verilog -sv -defer {' '.join(files)}",
        f"hierarchy -check -top {design.name}",
        "proc; flatten; delete t:$scopeinfo; opt -nosdff; memory -nomap",
        # A RAM may take over some bits of a register, and leave those with no driver and no reader.
        "setundef -undriven -undef; opt_clean -purge",
        # Only the hints for RAMs and `keep` stay. With `top`, it would be the top of any design.
        "attrmap " + " ".join(f"-remove {each}" for each in _OWN_ATTRIBUTES),
        "attrmap -modattr -remove src -remove top -remove hdlname",
        "write_verilog single.v",
    ]
    with tempfile.TemporaryDirectory() as scratch:
        write_files(files | {each.path: each.text for each in design.init_files}, Path(scratch))
        log = Path(scratch, "yosys.log")
        status = run_logged(
            ["yosys", "-q", "-p", "; ".join(script)],
            folder=Path(scratch),
            environment=require("yosys").environment(),
            log=log,
            timeout=_TIMEOUT,
        )
        if status != 0:
            raise CheckError(f"Yosys could not write the single Verilog file; {log_tail(log)}")
        # Its first line names the folder in which Yosys was built.
        return Path(scratch, "single.v").read_text(encoding="utf-8").partition("\n")[2].lstrip()


def _wrapped_core(design: Export, prefix: str, top: str) -> dict[str, str]:
    suffix = "vhd" if design.toplevel.language == "VHDL" else "sv"
    wrapper = render(f"wrapper.{suffix}", design=design, name=prefix, top=top)
    return _renamed(prefix, design.toplevel.source_files) | {f"rtl/{top}.{suffix}": wrapper}


def _renamed(name: str, paths: Iterable[Path]) -> dict[str, str]:
    """Return the sources with every unit `nc_x` changed to `NAME_nc_x`.

    Verilog has one space of names, in which two exports would otherwise both define `nc_ram`, and
    two conversions differently.
    """
    return {
        f"rtl/{name}_{path.name}": re.sub(r"\bnc_", f"{name}_nc_", path.read_text(encoding="utf-8"))
        for path in paths
    }


def _from_vhdl(design: Export, top: str, vhdl: dict[str, str]) -> str:
    """Convert the VHDL sources to one Verilog text, with the model built in."""
    package = f"rtl/{top}_nc_pkg.vhd"
    with tempfile.TemporaryDirectory() as scratch:
        # GHDL quotes the paths that it is given, so it gets those within the folder.
        write_files(vhdl | {package: _with_init_files(vhdl[package], design)}, Path(scratch))
        conversion = Conversion(top, [Path(path) for path in vhdl], {}, Path(scratch))
        try:
            return conversion.run().read_text(encoding="utf-8")
        except ConversionError as error:
            raise InputError(" ".join(str(error).split())) from None


def _with_init_files(package: str, design: Export) -> str:
    """Replace the package's file reader by a function that has the init files as literals.

    GHDL's synthesis takes over 10 KB of memory for each line that it reads from a file, and about
    100 bytes for a literal.
    """
    before, after = _FILE_READER.split(package)
    return before + render("file_words.vhd", files=design.core_init_files) + after
