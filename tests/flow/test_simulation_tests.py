"""Plain `pytest` in a user's folder: a test for each cocotb test, and one simulation for a run."""

import os
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest

from neurocores_flow.scaffold import write_design

NAMES = ["FullRate", "Stalls", "Blocked", "Reset", "Extremes", "coverage"]
COUNT_SIMULATIONS = """
from neurocores_flow.regression import simulations

def counted(run, simulate=simulations.simulate):
    with open("simulations", "a") as file:
        print(*(test.__name__ for test in run.tests), file=file)
    return simulate(run)

simulations.simulate = counted
"""


@pytest.fixture
def folder(tmp_path):
    write_design(tmp_path, "sv")
    (tmp_path / "conftest.py").write_text(COUNT_SIMULATIONS)
    return tmp_path


def run(folder, keywords, *options):
    """Return whether each JUnit case passed, and the tests of each simulation."""
    (folder / "simulations").write_text("")
    command = [sys.executable, "-m", "pytest", "--junitxml=junit.xml", "-k", keywords, *options]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    passed = {
        case.get("name").rpartition(":")[2].rstrip("]"): case.find("failure") is None
        for case in ET.parse(folder / "junit.xml").iter("testcase")
    }
    assert done.returncode == (0 if all(passed.values()) else 1), done.stdout
    return passed, (folder / "simulations").read_text().splitlines()


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_workers_share_one_simulation(folder):
    passed, simulations = run(folder, "icarus", "--tx=2*popen", "--dist=load")
    assert passed == dict.fromkeys(NAMES, True)
    assert simulations == [" ".join(NAMES[:-1])]


def test_only_the_selected_tests_run_and_each_session_runs_them_again(folder):
    keywords = "icarus and (Stalls or Extremes)"
    assert run(folder, keywords) == ({"Stalls": True, "Extremes": True}, ["Stalls Extremes"])
    edit(folder / "testbench.py", "        for end in (", "        1 / 0\n        for end in (")
    assert run(folder, keywords)[0] == {"Stalls": True, "Extremes": False}


@pytest.mark.parametrize("line", ['initial $error("planted");', "no such statement"])
def test_an_hdl_error_or_a_failed_build_fails_a_test_that_is_selected_alone(folder, line):
    edit(folder / "rtl/frame_sum.sv", "endmodule", f"{line}\nendmodule")
    assert run(folder, "icarus and Extremes")[0] == {"Extremes": False}


def test_an_unhit_bin_fails_only_coverage(folder):
    point = 'kit.Point("planted", "", (kit.Bin("never", bool),))'
    edit(folder / "testbench.py", "plan=[", f"plan=[{point}, ")
    assert run(folder, "icarus")[0] == {name: name != "coverage" for name in NAMES}
