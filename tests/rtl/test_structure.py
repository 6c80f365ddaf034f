"""What Yosys can see of each core, and no simulation can."""

import subprocess
from dataclasses import replace

import pytest

from neurocores.rtl import RTL_DIR
from neurocores_flow.hdl.vhdl import Conversion
from neurocores_flow.tools import require
from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.shell import CoreToplevel

CORES = {
    name: toplevel for name, toplevel in TOPLEVELS.items() if isinstance(toplevel, CoreToplevel)
}
CHECKS = [
    "check -assert",  # no loop, and no wire with two drivers or none
    "select -assert-none t:$dlatch*",
    # Every read of a memory is synchronous, so each can be a block RAM.
    "memory_collect; memory_map a:ram_style=registers; memory_unpack",
    "memory_dff; opt_clean; select -assert-none t:$memrd* r:CLK_ENABLE=0 %i",
    # No path from an input to an output avoids every register.
    "splitnets -ports; select -assert-none i:* %co*:-[Q]:-$memrd_v2:-$memwr_v2 o:* %i",
]


def errors(toplevel, rtl_dir, folder):
    paths = replace(toplevel, rtl_dir=rtl_dir).source_files
    if toplevel.language == "VHDL":
        paths = [Conversion(toplevel.name, paths, {}, folder).run()]
    sources = " ".join(f'"{path}"' for path in paths)
    script = [f"read_verilog -sv -defer {sources}", f"hierarchy -check -top {toplevel.name}"]
    script += ["proc -norom; flatten; opt", *CHECKS]
    command = ["yosys", "-q", "-p", "; ".join(script)]
    done = subprocess.run(
        command, env=require("yosys").environment(), capture_output=True, text=True
    )
    return done.stdout + done.stderr if done.returncode else ""


@pytest.mark.parametrize("toplevel", CORES.values(), ids=CORES)
def test_no_latch_no_asynchronous_memory_and_no_combinational_path(toplevel, tmp_path):
    assert errors(toplevel, RTL_DIR, tmp_path) == ""


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("nc_shell.sv", "slice_ready && admit;", "slice_ready && m_axis_tready;", "s_axis_tready"),
        (
            "nc_resnn_words.sv",
            "assign entry_rdata =",
            "always @* if (entry_read) entry_rdata =",
            "$dlatch",
        ),
        (
            "nc_ram.sv",
            "if (read) read_data <= words[read_address];\n  end",
            "end\n  assign read_data = words[read_address];",
            "$memrd",
        ),
    ],
    ids=["path", "latch", "memory"],
)
def test_each_of_those_is_found(copy, file, old, new, message):
    copy.edit(file, old, new)
    assert message in errors(CORES["nc_resnn"], copy.rtl_dir, None)


@pytest.mark.parametrize(
    "name", [name for name, each in CORES.items() if each.language == "SystemVerilog"]
)
def test_yosys_finds_the_init_files(name, tmp_path):
    toplevel = CORES[name]
    for file, text in toplevel.init_files(toplevel.build).items():
        (tmp_path / f"my_{file}").write_text(text)
    (tmp_path / "top.sv").write_text(f'module top; {name} #(.INIT("my_")) u_core (); endmodule')
    sources = " ".join(f'"{path}"' for path in toplevel.source_files)
    command = ["yosys", "-q", "-p", f"read_verilog -sv -defer {sources} top.sv; hierarchy -top top"]
    done = subprocess.run(
        command, cwd=tmp_path, env=require("yosys").environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
