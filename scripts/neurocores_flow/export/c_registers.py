# SPDX-License-Identifier: Apache-2.0
"""The C header of a core's registers, which PeakRDL makes from its SystemRDL file."""

import tempfile
from pathlib import Path

from peakrdl_cheader.c_standards import CStandard
from peakrdl_cheader.exporter import CHeaderExporter

from neurocores.registers import compile_rdl

# PeakRDL renames the keywords of C, but not those that only C++ has.
_CPP_KEYWORDS = """
    and bitand bitor catch class compl concept delete explicit export friend mutable namespace new
    not operator or private protected public requires template this throw try typename using
    virtual xor
"""


def register_header(rdl: str, prefix: str) -> str:
    """Return the header. Every name starts with the prefix, so that two exports never clash."""
    top = compile_rdl(rdl, prefix)
    for node in top.descendants():
        if node.inst_name in _CPP_KEYWORDS.split():
            node.inst.inst_name = f"{node.inst_name}_"
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"{prefix}.h")  # its name makes the include guard
        CHeaderExporter().export(top, str(path), std=CStandard.gnu99, reuse_typedefs=False)
        return path.read_text(encoding="utf-8")
