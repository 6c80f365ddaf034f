"""A common block that exists in both languages has the same parameters and ports in each."""

import re

import pytest

from neurocores.rtl import RTL_DIR

TWINS = sorted(
    path.stem
    for path in RTL_DIR.glob("common/*.sv")
    if path.with_suffix(".vhd").exists() and not path.stem.endswith("_pkg")
)


def systemverilog_interface(path):
    text = re.sub(r"(?s)// Derived.*?\n(?=\))", "", path.read_text())
    text = re.sub(r"//.*", "", text)
    header = re.search(r"^module .*?^\);", text, re.DOTALL | re.MULTILINE)[0]
    parameters = re.findall(r"\bparameter\b.*?(\w+) *=", header)
    ports = re.findall(r"\b(in|out)put\b.*?(\w+),? *$", header, re.MULTILINE)
    return parameters, [(name, direction) for direction, name in ports]


def vhdl_interface(path):
    text = re.sub(r"--.*", "", path.read_text())
    header = re.search(r"^entity .*?^end entity", text, re.DOTALL | re.MULTILINE)[0]
    generics, ports = header.split("  port (")
    return re.findall(r"(\w+) +: ", generics), re.findall(r"(\w+) +: (in|out)\b", ports)


def interfaces(rtl_dir, name):
    stem = rtl_dir / "common" / name
    sv, vhd = stem.with_suffix(".sv"), stem.with_suffix(".vhd")
    return systemverilog_interface(sv), vhdl_interface(vhd)


@pytest.mark.parametrize("name", TWINS)
def test_twins_have_the_same_parameters_and_ports_in_the_same_order(name):
    systemverilog, vhdl = interfaces(RTL_DIR, name)
    assert systemverilog == vhdl
    assert ("clk", "in") in vhdl[1]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("nc_ram.vhd", "DEPTH :", "WORDS :"),
        ("nc_ram.sv", "output logic", "input wire"),
    ],
    ids=["parameter", "direction"],
)
def test_a_difference_is_found(copy, file, old, new):
    assert "nc_ram" in TWINS
    copy.edit(file, old, new)
    systemverilog, vhdl = interfaces(copy.rtl_dir, "nc_ram")
    assert systemverilog != vhdl
