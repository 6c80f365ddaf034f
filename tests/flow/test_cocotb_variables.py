# SPDX-License-Identifier: Apache-2.0
"""What cocotb's users expect of `make sim`, tried in a folder from `neurocores new`."""

import os
import pty
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from neurocores_flow.sim import cocotb_variables as variables

NEUROCORES = Path(sys.executable).with_name("neurocores")
STIMULUS = "        for end in ("  # a line of the test Extremes


def make(design, *words, stdin=subprocess.DEVNULL, **environment):
    return subprocess.run(
        ["make", f"NEUROCORES={NEUROCORES}", *words],
        cwd=design,
        env=os.environ | environment,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout


def passed(output):
    return re.findall(r"^  pass  (\w+)", output, re.MULTILINE)


def plant(path, before, line):
    path.write_text(path.read_text().replace(before, f"{line}\n{before}"))
    return path.read_text().splitlines().index(line) + 1


def test_make_variables_choose_the_seed_and_the_tests(design):
    output = make(design, "sim", "COCOTB_RANDOM_SEED=7", "COCOTB_TEST_FILTER=Stalls$|Reset$")
    assert "seed 7" in output
    assert passed(output) == ["Stalls", "Reset"]


def test_the_older_names_work_from_the_environment(design):
    output = make(design, "sim", RANDOM_SEED="8", TESTCASE="Rate,Extremes,Stall")
    assert "seed 8" in output
    assert passed(output) == ["FullRate", "Extremes"]


def test_seed_and_test_win_and_unhit_bins_are_named(design):
    environment = {"COCOTB_RANDOM_SEED": "8", "COCOTB_TEST_FILTER": "Stalls"}
    output = make(design, "sim", "SEED=random", "TEST=FullRate", **environment)
    drawn = re.search(r"drew SEED=(\d+)", output)[1]
    assert f"seed {drawn}\n" in output
    assert passed(output) == ["FullRate"]
    assert re.search(r"not hit: .*reset", output)
    assert " frame 0, " not in output


def test_the_debug_log_shows_each_transaction(design):
    output = make(design, "sim", "TEST=Extremes", "COCOTB_LOG_LEVEL=debug")
    assert output.count(" frame 0, from cycle") == 2
    assert "sample 0: expected" in output


def test_extra_args_reach_the_compiler_the_run_and_the_replay(design):
    check = '`ifdef ON\ninitial if ($test$plusargs("bad")) $error("planted");\n`endif\nendmodule'
    source = design / "rtl/frame_sum.sv"
    source.write_text(source.read_text().replace("endmodule", check))
    assert passed(make(design, "sim", "TEST=Extremes", "EXTRA_ARGS=+bad")) == ["Extremes"]
    output = make(design, "sim", "TEST=Extremes", EXTRA_ARGS="-DON +bad")
    _, *replay = shlex.split(re.search(r"replay: (.*)", output)[1])
    again = subprocess.run([NEUROCORES, *replay], cwd=design, capture_output=True, text=True)
    assert re.search(r"FAIL Extremes: .*frame_sum.sv:\d+: planted", again.stdout)


def test_an_exception_has_its_type_file_and_line(design):
    line = plant(design / "testbench.py", STIMULUS, "        Path('none').read_text()")
    output = make(design, "sim", "TEST=Extremes")
    assert f"FAIL Extremes: FileNotFoundError at testbench.py:{line}: [Errno 2]" in output
    assert "not hit: " in output


def test_a_breakpoint_opens_the_debugger_on_the_terminal(design):
    plant(design / "testbench.py", STIMULUS, "        breakpoint()")
    assert "needs a terminal, which PDB=1" in make(design, "sim", "TEST=Extremes")
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as stdin:
        keys.write(b"p 6 * 7, type(self).__name__\ncontinue\n")
        output = make(design, "sim", "TEST=Extremes", "PDB=1", stdin=stdin)
    assert "(Pdb) (42, 'Extremes')" in output
    assert passed(output) == ["Extremes"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["RANDOM_SEED=x"], "the seed is 'x'"),
        (["COCOTB_LOG_LEVEL=loud"], "no log level 'loud'"),
        (['EXTRA_ARGS="'], "cannot read EXTRA_ARGS"),
        (["TESTCASE=a", "COCOTB_TEST_FILTER=b"], "set only one of"),
    ],
)
def test_a_bad_value_is_refused(design, words, message):
    assert f"error: {message}" in make(design, "sim", *words)


def test_a_sign_off_says_what_it_ignores(design):
    output = make(design, "signoff", "GATE=none", "COCOTB_RANDOM_SEED=3")
    assert "note: signoff ignores COCOTB_RANDOM_SEED" in output


def test_pytest_says_what_it_ignores(design):
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q"]
    environment = os.environ | {"TESTCASE": "Stalls"}
    done = subprocess.run(command, cwd=design, env=environment, capture_output=True, text=True)
    assert "pytest ignores TESTCASE" in done.stdout
    assert "Extremes" in done.stdout


def test_both_makefiles_pass_on_every_variable(design):
    for makefile in (design / "Makefile", Path(__file__).parents[2] / "Makefile"):
        listed = re.search(r"^COCOTB := (.*\\\n.*)", makefile.read_text(), re.MULTILINE)[1]
        assert re.findall(r"\w+", listed) == list(variables.VARIABLES)
