"""Tests of the suite itself: each plants a fault, and the run must fail and say why."""

import re
import xml.etree.ElementTree as ET
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import faulty_tests
from coverage_gate import CoverageGate
from neurocores_flow.hdl.vhdl import Conversion, ConversionError
from neurocores_flow.regression.matrix import matrix
from neurocores_flow.regression.shard_result import COVERAGE_PROPERTY
from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.env import Bin, Point

UNPAIR = TOPLEVELS["nc_unpair"]
QUICK = {"parameters": "WIDTH=4", "test": "Stalls"}


def failure(outcome):
    assert not outcome.passed
    assert ET.parse(outcome.folder / "junit.xml").find(".//failure") is not None
    return "\n".join(outcome.failures)


@pytest.mark.parametrize("simulator", ["icarus", "verilator"])
def test_a_flipped_result_bit(copy, simulator):
    copy.edit("nc_unpair.sv", "unfold(folded_y_q)", "unfold(folded_y_q) ^ WIDTH'(folded_tag == 9)")
    message = failure(copy.simulate("nc_unpair", simulator=simulator, seed=5, **QUICK))
    assert re.search(
        r"at \d+ ns: wrong result for sample \d+\n  y\[0\]: expected -?\d+, got", message
    )
    assert re.search(
        rf"replay: .*{simulator}.*5.*WIDTH=4.*'\^Stalls\$'.*(WAVES=1|--waves)", message
    )


def test_a_flipped_bit_of_a_current_that_changes_no_count(copy):
    copy.edit("nc_resnn_report.sv", "current[0+:WORD_W]", "current[0+:WORD_W] ^ 1'b1")
    message = failure(copy.simulate("nc_resnn", test="Clamps"))
    assert "trace[0].current: expected -4915200, got -4915199" in message


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("nc_unpair.sv", "(folded_valid),\n      .in_ready", "(1'b0),\n      .in_ready", "missing"),
        ("nc_unpair.sv", "(in_valid),", "(in_valid && in_tag != 9),", "wrong result"),
        ("nc_unpair.sv", "(in_valid),", "(1'b1),", "no sample asked for|wrong result"),
        ("nc_unpair.sv", "(in_tag),", "(in_tag == 9 ? 'x : in_tag),", "X or Z on out_tag"),
        ("nc_skid.sv", "out_valid <= 1'b0;", "out_valid <= 1'bz;", "X or Z on out_valid"),
        ("nc_skid.sv", "if (in_ready) spare", "out_valid <= 0; if (in_ready) spare", "valid fell"),
        (
            "nc_skid.sv",
            "if (in_ready) spare",
            "out_data <= ~out_data; if (in_ready) spare",
            "changed",
        ),
        ("nc_skid.sv", "out_ready || !out_valid", "1'b0", "time-out"),
    ],
    ids=["all dropped", "one dropped", "extra", "x", "z", "withdrawn", "unsteady", "stuck"],
)
def test_a_broken_stream(copy, file, old, new, message):
    copy.edit(file, old, new)
    assert re.search(message, failure(copy.simulate("nc_unpair", **QUICK)))


def test_a_bus_that_never_answers(copy):
    copy.edit("nc_shell_regs.sv", "<= start;", "<= 0;")
    assert "time-out" in failure(copy.simulate("nc_resnn", test="Registers"))


def test_a_hang_in_zero_time_is_ended(copy):
    copy.append(
        "nc_unpair.sv", "logic spin = 0; always @(posedge out_valid) forever #0 spin = !spin;"
    )
    outcome = copy.simulate("nc_unpair", timeout=10, **QUICK)
    assert "simulation time stood still for 10 s" in failure(outcome)
    folders = {link.resolve() for link in Path("/proc").glob("[0-9]*/cwd") if _readable(link)}
    assert outcome.folder not in folders


def _readable(link):
    try:
        return link.readlink()
    except OSError:
        return None


@pytest.mark.parametrize("simulator", ["icarus", "verilator"])
def test_an_error_reported_by_the_hdl(copy, simulator):
    copy.append("nc_unpair.sv", 'always @(posedge clk) if (in_tag == 9) $error("a nine");')
    assert "a nine" in failure(copy.simulate("nc_unpair", simulator=simulator, **QUICK))


def test_an_error_reported_by_vhdl(copy):
    check = "assert rst /= '0' report \"no reset\" severity error;"
    copy.edit("nc_lvq.vhd", "end architecture", f"{check}\nend architecture")
    assert "no reset" in failure(copy.simulate("nc_lvq", test="Blocked"))


def test_an_update_that_only_the_memory_shows(copy):
    copy.edit("nc_lvq_update.vhd", "delta_entry_q - delta_q", "delta_entry_q - delta_q - 1")
    assert "the word at 0x401000" in failure(copy.simulate("nc_lvq", test="MarginEdge"))


@pytest.mark.parametrize("simulator", ["ghdl", "icarus"])
def test_broken_vhdl(copy, simulator):
    copy.edit("nc_lvq.vhd", "end architecture", "end of it")
    assert "nc_lvq.vhd" in failure(copy.simulate("nc_lvq", simulator=simulator))


def test_an_early_finish(copy):
    copy.append("nc_unpair.sv", "initial #500 $finish;")
    assert "Stalls" in failure(copy.simulate("nc_unpair", **QUICK))


def test_a_build_is_reused_only_while_its_sources_and_parameters_stay(copy):
    runs = [copy.simulate("nc_unpair", **QUICK) for _ in range(2)]
    # A stale build of 4 bits would fail this one, too.
    runs.append(copy.simulate("nc_unpair", parameters="WIDTH=9", test="Stalls"))
    assert [(run.passed, run.rebuilt) for run in runs] == [
        (True, True),
        (True, False),
        (True, True),
    ]
    copy.append("nc_skid.sv", "this is not SystemVerilog")
    for _ in range(2):
        assert "iverilog failed" in failure(copy.simulate("nc_unpair", **QUICK))


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (faulty_tests.LogsAnError, "an error was logged: only a log line"),
        (faulty_tests.RaisesNoObjection, "ended before its stimulus"),
        (faulty_tests.ChecksNothing, "checked no result"),
        (faulty_tests.CannotStart, "CannotStart"),
        (faulty_tests.Skips, "Skips"),
        (faulty_tests.EndsTheSimulator, "no test ran"),
    ],
)
def test_a_faulty_test(copy, test, message):
    toplevel = replace(UNPAIR, tests=(faulty_tests.Sound, test))
    assert message in failure(
        copy.simulate("nc_unpair", toplevel=toplevel, test=f"Sound|{test.__name__}|Reset")
    )


def test_the_shell_cannot_filter_the_tests(copy, monkeypatch):
    monkeypatch.setenv("COCOTB_TEST_FILTER", "nothing")
    monkeypatch.setenv("SIM", "questa")
    outcome = copy.simulate("nc_unpair", **QUICK)
    assert [(check.name, check.failure) for check in outcome.checks] == [("Stalls", None)]


def test_an_unhit_bin_fails_a_run_only_if_the_build_can_reach_it(copy):
    bins = (Bin("near", bool), Bin("far", bool, reachable=lambda build: build.width > 4))
    toplevel = replace(UNPAIR, plan=(Point("planted", "", bins),))
    message = failure(copy.simulate("nc_unpair", toplevel=toplevel, parameters="WIDTH=4"))
    assert "bins not hit: planted: near\n" in message


@pytest.mark.parametrize(("missed", "status"), [(0, 0), (1, 1)])
def test_an_unhit_bin_of_the_merged_plan_fails_the_regression(missed, status):
    gate, session = CoverageGate(), SimpleNamespace(exitstatus=0)
    names = [name for point in UNPAIR.all_points for name in point.names()][missed:]
    runs = len(matrix(UNPAIR))
    for run in range(runs):
        properties = [(COVERAGE_PROPERTY, (UNPAIR.name, dict.fromkeys(names[run::runs], 1)))]
        report = SimpleNamespace(user_properties=properties, when="call", passed=True)
        gate.pytest_runtest_logreport(report)
    gate.pytest_sessionfinish(session)
    assert session.exitstatus == status


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "test", "message"),
    [
        ("nc_unpair", "nc_skid.sv", "in_ready <= 1'b0;", "", "Blocked", "without end"),
        ("nc_elm", "nc_shell_regs.sv", "BUS_W'(busy)", "'0", "BusDuring", "never says"),
    ],
    ids=["always ready", "never busy"],
)
def test_a_wait_that_keeps_the_watchdog_quiet_still_ends(copy, name, file, old, new, test, message):
    copy.edit(file, old, new)
    assert message in copy.simulate(name, test=test).failures[0]


def test_a_constant_that_ghdl_writes_as_text_never_reaches_a_tool(tmp_path):
    (tmp_path / "wide.vhd").write_text(
        """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
        entity wide is port (a : in unsigned(35 downto 0); b : out unsigned(35 downto 0)); end;
        architecture rtl of wide is
          constant HALF : unsigned(35 downto 0) := (5 => '1', others => '0');
        begin b <= a + HALF; end;"""
    )
    conversion = Conversion("wide", [tmp_path / "wide.vhd"], {}, tmp_path)
    with suppress(ConversionError):  # a later GHDL may write it rightly
        assert '"0' not in conversion.run().read_text()
