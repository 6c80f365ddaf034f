# SPDX-License-Identifier: Apache-2.0
"""Every file of an export."""

from importlib.metadata import distribution

from neurocores_flow.export import hdl
from neurocores_flow.export.c_registers import register_header
from neurocores_flow.export.design import Export
from neurocores_flow.export.text import render
from neurocores_flow.export.vectors import Vectors, hex_beats
from neurocores_flow.hdl import vhdl
from neurocores_flow.reports.doc_tables import with_tables


def contents(design: Export, vectors: Vectors) -> dict[str, bytes]:
    """Return the files by relative path. They depend only on the arguments and the tools."""
    name, data_w = design.name, design.build.data_w
    package, sources = distribution("neurocores"), hdl.sources(design)

    def rendered(template: str) -> str:
        return render(
            template,
            design=design,
            name=name,
            vectors=vectors,
            sources=list(sources),
            vhdl=vhdl,
            version=package.version,
            register_table=_register_table,
        )

    files = dict(sources)
    # First, so that the converter runs while this process is still small.
    files[f"verilog/{name}.v"] = hdl.single_file(design, sources)
    if design.is_vhdl:
        files[f"tb/{name}_tb.vhd"] = rendered("tb.vhd")
    files |= {
        **{each.path: each.text for each in design.init_files},
        f"vivado/{name}_bd.v": rendered("block_design.v"),
        f"tb/{name}_tb.sv": rendered("tb.sv"),
        f"tb/{name}_samples.hex": hex_beats(vectors.samples, data_w),
        f"tb/{name}_results.hex": hex_beats(vectors.results, data_w),
        f"c/{name}_regs.h": register_header(design.model.rdl, f"{name}_regs"),
        f"c/{name}_model.h": rendered("model.h"),
        f"{name}.core": rendered("fusesoc.core"),
        "Makefile": rendered("Makefile"),
        "README.md": rendered("README.md"),
        "LICENSE": _licence(),
    }
    return {path: text.encode() for path, text in files.items()}


def _register_table(toplevel: str) -> str:
    """Return the rows of the docs' register table, without its header and markers."""
    return "\n".join(with_tables(f"<!-- registers {toplevel} -->\n<!-- end -->").split("\n")[3:-1])


def _licence() -> str:
    text = distribution("neurocores").read_text("licenses/LICENSE")
    if text is None:
        raise FileNotFoundError("this installation of neurocores lacks its LICENSE; reinstall it")
    return text
