# SPDX-License-Identifier: Apache-2.0
"""Each kind of assertion fires on a planted bug, and fails the test that was running."""

import re
import subprocess

import pytest

from neurocores.rtl import RTL_DIR
from neurocores_flow.hdl.vhdl import STANDARD
from neurocores_flow.tools import require

# The toplevel and test; the edit; the file and message of the assertion.
PLANTED = {
    "full queue": (
        ("nc_elm", "Blocked"),
        ("nc_elm_scan.sv", " && slots_q != SLOTS_W'(nc_elm_pkg::SLOTS)", ""),
        ("nc_queue.sv", "a push to a full queue"),
    ),
    "collision": (
        ("nc_elm", "Preloaded"),
        ("nc_queue.sv", "out_valid <= stored;", "out_valid <= stored || in_valid;"),
        ("nc_queue.sv", "a colliding read is used"),
    ),
    "steady": (
        ("nc_elm", "Preloaded"),
        ("nc_shell.sv", ".clk, .rst, .length,", ".clk, .rst, .length(length ^ in_valid),"),
        ("nc_frame_in.sv", "changed while a frame is inside"),
    ),
    "wrap": (
        ("nc_synapse", "FullRate"),
        ("nc_synapse.sv", "SUM_W = TERM_W + $clog2(SYNAPSES)", "SUM_W = TERM_W - 8"),
        ("nc_synapse.sv", "the sum wraps"),
    ),
    "VHDL collision": (
        ("nc_mlp", "Preloaded"),
        (
            "nc_mlp_report.vhd",
            "=> output_valid,\n      write_address => output_neuron(neuron_q'range)",
            "=> '1',\n      write_address => neuron_q",
        ),
        ("nc_mlp_report.vhd", "a colliding read is used"),
    ),
    "VHDL steady": (
        ("nc_lvq", "Preloaded"),
        ("nc_shell.vhd", "length     => length,", "length     => length xor sample_valid,"),
        ("nc_frame_in.vhd", "changed while a frame is inside"),
    ),
    "VHDL wrap": (
        ("nc_lvq", "FullRate"),
        ("nc_lvq_distances.vhd", "sum_q <= (others => '0');", "sum_q <= (others => '1');"),
        ("nc_lvq_distances.vhd", "a distance wraps"),
    ),
}


@pytest.mark.parametrize(
    ("kind", "simulator"), [*((kind, None) for kind in PLANTED), ("full queue", "verilator")]
)
def test_a_planted_bug_fires_its_assertion(copy, kind, simulator):
    (toplevel, test), edit, (file, message) = PLANTED[kind]
    copy.edit(*edit)
    failure = copy.simulate(toplevel, simulator=simulator, test=f"^{test}$").check(test).failure
    found = re.match(rf"at \d+ ns: assertion failed at (\S+/{file}):(\d+): .*{message}", failure)
    assert found, failure
    (source,) = copy.rtl_dir.glob(f"*/{file}")
    line = int(found[2])
    assert message in "".join(source.read_text().splitlines()[line - 1 : line + 2])


@pytest.mark.parametrize("simulator", ["icarus", "verilator", "ghdl"])
def test_only_the_test_in_which_it_fired_fails_and_the_run_goes_on(copy, simulator):
    if simulator == "ghdl":
        toplevel, options = "nc_lvq", {"test": "^(Preloaded|FullRate)$"}
        check = 'process begin wait for 45 ns; assert false report "planted"; wait; end process;'
        copy.edit("nc_lvq.vhd", "end architecture", f"{check}\nend architecture")
    else:
        toplevel, options = "nc_unpair", {"test": "^(FullRate|Stalls)$", "parameters": "WIDTH=4"}
        check = 'always @(posedge clk) assert ($time != 45) else $error("planted");'
        copy.append("nc_unpair.sv", check)
    first, second = copy.simulate(toplevel, simulator=simulator, **options).checks
    assert re.match(r"at 45 ns: assertion failed at \S+:\d+: planted", first.failure)
    assert (second.is_test, second.failure) == (True, None)


@pytest.mark.parametrize("statement", ["$stop", '$fatal(1, "planted")'])
def test_verilator_still_fails_on_a_stop(copy, statement):
    copy.append("nc_unpair.sv", f"always @(posedge clk) if ($time == 45) {statement};")
    options = {"simulator": "verilator", "test": "^Stalls$", "parameters": "WIDTH=4"}
    assert not copy.simulate("nc_unpair", **options).passed


@pytest.mark.parametrize(
    ("block", "name", "value"),
    [
        ("nc_bank_map", "BANKS", 0),
        ("nc_delay", "CYCLES", 0),
        ("nc_frame_in", "MAX_LENGTH", 0),
        ("nc_frame_in", "LENGTHS", 3),
        ("nc_gearbox", "IN_BYTES", 0),
        ("nc_mul", "A_W", 0),
        ("nc_narrow", "SHIFT", -1),
        ("nc_queue", "DEPTH", 1),
        ("nc_queue", "DEPTH", 12),
        ("nc_ram", "DEPTH", 0),
        ("nc_serial_mul", "B_W", 1),
        ("nc_settings", "WORDS", 0),
        ("nc_shell_regs", "SIZES", 17),
        ("nc_skid", "WIDTH", 0),
    ],
)
def test_a_common_block_refuses_a_bad_parameter(block, name, value):
    sources = sorted(RTL_DIR.glob("common/*.sv"), key=lambda path: path.stem != "nc_pkg")
    command = ["iverilog", "-g2012", "-tnull", "-s", block, f"-P{block}.{name}={value}", *sources]
    environment = require("icarus").environment()
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode != 0
    assert re.search(rf"{block}: .*{name}.* must be", done.stdout + done.stderr)


def test_a_vhdl_ram_refuses_words_wider_than_an_integer(tmp_path):
    sources = [RTL_DIR / f"common/{name}.vhd" for name in ("nc_pkg", "nc_ram_array", "nc_ram")]
    command = ["ghdl", "-c", STANDARD, *sources, "-r", "nc_ram", "-gWIDTH=32", "-gDEPTH=2"]
    environment = require("ghdl").environment()
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode != 0
    assert "WIDTH must be 1 to 31" in done.stdout + done.stderr
