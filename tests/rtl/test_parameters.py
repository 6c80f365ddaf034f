"""The RTL has the defaults and the limits that the models state."""

import re
import subprocess

import pytest

from neurocores_flow.hdl.lint import lint, lint_vhdl
from neurocores_flow.hdl.portability import slang_errors, unportable
from neurocores_flow.hdl.vhdl import RUN_OPTIONS, STANDARD
from neurocores_flow.tools import require
from neurocores_tb.catalogue import TOPLEVELS

toplevels = pytest.mark.parametrize("toplevel", TOPLEVELS.values(), ids=TOPLEVELS)


def elaborate(toplevel, name, value, folder):
    if toplevel.language == "VHDL":
        sources = toplevel.source_files
        command = ["ghdl", "-c", STANDARD, *sources, "-r", toplevel.name, f"-g{name}={value}"]
        command += [*RUN_OPTIONS, "--no-run"]
        environment = require("ghdl").environment()
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    command = ["iverilog", "-g2012", "-tnull", "-s", toplevel.name]
    command += [f"-P{toplevel.name}.{name}={value}", *toplevel.source_files]
    return subprocess.run(
        command, env=require("icarus").environment(), capture_output=True, text=True
    )


@toplevels
def test_defaults(toplevel):
    source = toplevel.rtl_dir / toplevel.top_file
    declared = dict(
        reversed(re.findall(r"(\w+) *(?:: integer *:)?= (\d+)[,;\s]", source.read_text()))
    )
    assert {
        name: int(declared[name]) for name in toplevel.build.values()
    } == toplevel.build.values()


@toplevels
def test_each_limit_elaborates_and_one_beyond_it_stops_with_its_name(toplevel, tmp_path):
    for each in toplevel.build.parameters():
        low, high, step = each.legal[0], each.legal[-1], each.legal.step
        for value in (low, high):
            done = elaborate(toplevel, each.name, value, tmp_path)
            assert (done.returncode, done.stdout + done.stderr) == (0, ""), (each.name, value)
        for value in {low - step, low + step - 1, high + step} - {low}:
            done = elaborate(toplevel, each.name, value, tmp_path)
            assert done.returncode != 0
            assert f"{each.name} must be {each.choices}" in done.stdout + done.stderr, value


def test_the_linter_can_object(copy):
    copy.append("nc_skid.sv", "wire idle;")
    toplevel = TOPLEVELS["nc_unpair"]
    assert "'idle'" in lint(copy.of(toplevel), toplevel.build)


def test_the_vhdl_linter_can_object(copy):
    copy.edit("nc_skid.vhd", "end entity nc_skid;", "END ENTITY;")
    assert "nc_skid.vhd" in lint_vhdl([copy.rtl_dir / "common/nc_skid.vhd"])


def test_slang_can_object(copy):
    copy.append("nc_skid.sv", "wire early = late;\nwire late = 1'b0;")
    toplevel = TOPLEVELS["nc_unpair"]
    assert slang_errors(toplevel, toplevel.build) == ""
    assert "used before its declaration" in slang_errors(copy.of(toplevel), toplevel.build)


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("nc_ram.sv", "parameter int ADDR_W", "localparam int ADDR_W", "a `localparam` in"),
        ("nc_skid.sv", "  logic [", "  if (1) begin : g_empty end\n  logic [", "a generate block"),
        ("nc_settings.vhd", "vector; --", "vector(WORDS downto 0); --", "the generic WORDS"),
    ],
)
def test_what_quartus_refuses_is_found(copy, file, old, new, said):
    copy.edit(file, old, new)
    assert any(each.startswith(f"{file}: {said}") for each in unportable(copy.rtl_dir))
