# SPDX-License-Identifier: Apache-2.0
"""The HDL of an export: the core's sources, the wrapper, and VHDL converted to Verilog."""

import re
import tempfile
from pathlib import Path

from neurocores.errors import InputError
from neurocores_flow.export.design import Export
from neurocores_flow.export.text import render
from neurocores_flow.hdl.vhdl import Conversion, ConversionError

_FILE_READER = re.compile(r"  impure function file_words .*?end function file_words;\n", re.DOTALL)


def sources(design: Export) -> dict[str, str]:
    """Return each file's text by path, in the order of compilation.

    Every unit `nc_x` becomes `NAME_nc_x`. Verilog has one space of names, in which two exports
    would otherwise both define `nc_ram`, and two conversions differently.
    """
    files = {
        f"rtl/{design.name}_{path.name}": re.sub(
            r"\bnc_", f"{design.name}_nc_", path.read_text(encoding="utf-8")
        )
        for path in design.toplevel.source_files
    }
    suffix = "vhd" if design.is_vhdl else "sv"
    wrapper = render(f"wrapper.{suffix}", design=design, name=design.name)
    return files | {f"rtl/{design.name}.{suffix}": wrapper}


def converted(design: Export, vhdl: dict[str, str]) -> str:
    """Convert the VHDL sources to one Verilog text, with the model built in."""
    package = f"rtl/{design.name}_nc_pkg.vhd"
    with tempfile.TemporaryDirectory() as scratch:
        # GHDL quotes the paths that it is given, so it gets those within the folder.
        for path, text in (vhdl | {package: _with_init_files(vhdl[package], design)}).items():
            Path(scratch, path).parent.mkdir(exist_ok=True)
            Path(scratch, path).write_text(text, encoding="utf-8")
        conversion = Conversion(design.name, [Path(path) for path in vhdl], {}, Path(scratch))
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
    return before + render("file_words.vhd", files=design.init_files) + after
