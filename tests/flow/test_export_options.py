"""Exports with other parameters, with blocks in front of the core, and for vendors' tools."""

import json
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from sklearn.datasets import load_iris

import neurocores as package
from neurocores.errors import InputError
from neurocores_flow.export import Export, Options, Vectors, contents, write_folder
from neurocores_flow.tools import require

X, Y = load_iris(return_X_y=True)
SMALL = {
    "ARTMAPClassifier": {"levels": 6, "lanes": 2},
    "BNNClassifier": {"hidden": 6, "lanes": 2},
    "ELMClassifier": {"neurons": 7},
    "LVQClassifier": {"prototypes": 2, "epochs": 1},
    "MLPRegressor": {"hidden": 3, "epochs": 3},
    "ReSNNClassifier": {"hidden": 6, "lanes": 2, "fr": 1},
}
TENTHS = {"*": "0.1"}


@cache
def fitted(kind):
    targets = 1.5 * Y if kind.endswith("Regressor") else Y
    return getattr(package, kind)(**SMALL[kind]).fit(X, targets)


def exported(kind, folder, **options):
    design = Export("dut", fitted(kind), Options(steps=TENTHS, **options))
    write_folder(folder, contents(design, Vectors.of(design, count=5)))
    return design


def shell(command, folder, tool="icarus"):
    environment = require(tool).environment()
    done = subprocess.run(
        command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
    )
    return done.stdout + done.stderr


def replace_in(path, old, new):
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("ARTMAPClassifier", {"raw": True, "frozen": True}),
        ("BNNClassifier", {"raw": True, "dma": True, "parameters": {"DATA_W": 64}}),
        ("ELMClassifier", {"mmio": True, "parameters": {"DATA_W": 24}}),
        ("LVQClassifier", {"frozen": True, "parameters": {"DATA_W": 32}}),
        ("MLPRegressor", {"dma": True, "parameters": {"DATA_W": 32, "LEARN": 0}}),
        ("ReSNNClassifier", {"raw": True, "mmio": True}),
    ],
)
def test_the_sources_and_the_verilog_2005_under_the_block_design_s_top_pass(
    kind, options, tmp_path
):
    simulator = "ghdl" if exported(kind, tmp_path, **options).is_vhdl else "icarus"
    assert "PASS: 5 results" in shell(f"make sim SIM={simulator}", tmp_path, simulator)
    example = re.search(r"```c\n(.*?)```", (tmp_path / "README.md").read_text(), re.DOTALL)[1]
    (tmp_path / "example.c").write_text(example)
    assert shell("cc -std=c99 -Wall -Wextra -fsyntax-only example.c", tmp_path) == ""

    for each in tmp_path.glob("init/*"):
        each.unlink()
    testbench, files = tmp_path / "tb/dut_tb.sv", "verilog/dut.v vivado/dut_bd.v"
    testbench.write_text(re.sub(r'.*check_file\("init.*', "", testbench.read_text()))
    replace_in(testbench, "dut u_dut (", "dut_bd u_dut (")
    replace_in(testbench, ".clk(clk)", ".aclk(clk)")
    replace_in(testbench, ".rst(rst)", ".aresetn(!rst)")
    assert shell(f"iverilog -g2005 -tnull {files}", tmp_path) == ""
    said = shell(f"iverilog -g2012 -o sim {files} {testbench} && vvp sim", tmp_path)
    assert "PASS: 5 results" in said


def test_the_port_s_testbench_sees_a_wrong_result(tmp_path):
    exported("ELMClassifier", tmp_path, mmio=True)
    results = tmp_path / "tb/dut_results.hex"
    results.write_text(results.read_text()[:-2] + "5\n")
    assert "FAIL: result 4, byte" in shell("make sim SIM=icarus", tmp_path)


def test_the_header_s_image_loads_the_scaler_and_the_core_over_the_shared_bus(tmp_path):
    design = exported("ELMClassifier", tmp_path, raw=True, mmio=True)
    for each in tmp_path.glob("init/*"):
        each.write_text(re.sub(r"\w", "0", each.read_text()))
    assert "FAIL: result 0" in shell("make sim SIM=icarus", tmp_path)

    checks = (
        f"access(0, {each.address}, word); if (word < {each.low}) $fatal(1);"
        for each in design.requirements
    )
    writes = (f"word = 'h{word:x}; access(1, {at}, word);" for at, word in design.image.tolist())
    loading = "\n".join(["rst = 1'b0; deadline = 100000;", *checks, *writes])
    replace_in(tmp_path / "tb/dut_tb.sv", "    rst = 1'b0;", loading)
    assert "PASS: 5 results" in shell("make sim SIM=icarus", tmp_path)


@pytest.mark.parametrize("kind", ["ELMClassifier", "LVQClassifier"])
@pytest.mark.parametrize("frozen", [False, True])
def test_synthesis_leaves_nothing_of_a_frozen_export_s_bus(kind, frozen, tmp_path):
    exported(kind, tmp_path, frozen=frozen)
    script = "read_verilog verilog/dut.v; synth -flatten -top dut -run :fine; write_json cells.json"
    assert shell(f"yosys -q -p '{script}'", tmp_path, "yosys") == ""
    (module,) = json.loads((tmp_path / "cells.json").read_text())["modules"].values()
    cells = module["cells"].values()
    stored = {bit for cell in cells for bit in cell["connections"].get("Q", [])}
    bus = [
        name
        for name, net in module["netnames"].items()
        if stored & set(net["bits"])
        and re.search(r"u_slave\.|u_shell\.u_regs\.\w+_q$|s_axil", name)
    ]
    assert bool(bus) != frozen, bus


@pytest.mark.parametrize("kind", ["ELMClassifier", "LVQClassifier"])
def test_fusesoc_gives_vivado_the_model(kind, tmp_path):
    design = exported(kind, tmp_path / "dut")
    (tmp_path / "top.core").write_text("""CAPI=2:
name: ::top
filesets: {rtl: {depend: ["neurocores:export:dut"]}}
targets:
  default: {filesets: [rtl], toplevel: dut, default_tool: vivado, tools: {vivado: {part: xc7a35t}}}
""")
    command = [Path(sys.executable).with_name("fusesoc"), "--cores-root=.", "run", "--setup"]
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    subprocess.run(
        [*command, "--work-root=work", "::top"], cwd=tmp_path, env=environment, check=True
    )
    script = (tmp_path / "work/top_0.tcl").read_text()
    if design.is_vhdl:
        assert re.findall(r"read_(?:verilog|vhdl) .*/(.*)}", script) == ["dut.v"]
    else:
        files = re.findall(r"read_mem .*/(init/.*)}", script)
        assert files == [each.path for each in design.init_files]
        assert "DUT_INIT_BY_NAME=1" in script


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mmio": True, "frozen": True}, "--frozen leaves the bus out"),
        ({"mmio": True, "dma": True}, "--dma needs the streams"),
        ({"frozen": True, "parameters": {"LEARN": 1}}, "--frozen leaves learning out"),
        ({"parameters": {"PROTOTYPES": 1}}, "PROTOTYPES is 1, but the model needs 6"),
        ({"raw": True}, "--raw-step"),
        ({"steps": {"petal": "1"}}, "no column of numbers named 'petal'"),
    ],
)
def test_what_cannot_be_exported_is_named(options, message):
    def export():
        design = Export("dut", fitted("LVQClassifier"), Options(**options))
        contents(design, Vectors.of(design))

    with pytest.raises(InputError, match=message):
        export()


def test_the_commands_export_and_size_the_same_build(neurocores, tmp_path):
    package.save(fitted("ELMClassifier"), model := tmp_path / "m.npz")
    options = ["--params", "DATA_W=32", "--frozen", "--raw", "--raw-step", "0.1"]
    done = neurocores("export", model, "-o", tmp_path / "out", *options)
    assert done.returncode == 0, done.stderr
    wrapper = (tmp_path / "out/rtl/m.sv").read_text()
    assert "wire [31:0] s_axis_tdata" in wrapper
    assert "s_axil" not in wrapper

    def luts(*words):
        return json.loads(neurocores("synth", model, "--no-route", "--json", *words).stdout)["lut"]

    assert 100 < luts(*options[:3]) < luts(*options)
