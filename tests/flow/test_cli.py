import shlex
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

from neurocores.errors import InputError
from neurocores_flow.sim.request import Request
from neurocores_tb.catalogue import TOPLEVELS

ROOT = Path(__file__).parents[2]


def test_list_shows_every_toplevel_and_parameter(neurocores):
    done = neurocores("list")
    assert done.returncode == 0
    for name, toplevel in TOPLEVELS.items():
        assert name in done.stdout
        assert all(f"{k}={v} " in done.stdout for k, v in toplevel.build.values().items())


def test_sim_prints_results_and_coverage_and_writes_junit(neurocores, tmp_path):
    done = neurocores("sim", "nc_unpair", "--params", "width = 3", "--sim", "Icarus")
    assert done.returncode == 0
    assert "WIDTH=3" in done.stdout
    assert "(100%)" in done.stdout
    (junit,) = tmp_path.glob("build/run/nc_unpair/*/junit.xml")
    names = [case.get("name") for case in ET.parse(junit).iter("testcase")]
    assert names == [*(test.__name__ for test in TOPLEVELS["nc_unpair"].all_tests), "coverage"]


def test_a_failure_exits_with_1_and_its_replay_command_fails_alike(neurocores, tmp_path):
    (tmp_path / "my vectors").mkdir()
    (tmp_path / "my vectors/pairing.csv").write_text("x,y,z\n0,0,0\n1,0,5\n")
    first = neurocores("sim", "nc_unpair", "--vectors", "my vectors")
    _, *words = shlex.split(first.stdout.split("replay: ")[1].splitlines()[0])
    for done in (first, neurocores(*words)):
        assert done.returncode == 1
        assert "pairing.csv, line 3, z = 5: expected (1, 0), got (-1, 1)" in done.stdout


def test_a_filter_that_matches_nothing_is_one_line_and_status_2(neurocores):
    done = neurocores("sim", "nc_unpair", "--test", "[x]yz")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == (
        "error: TEST=[x]yz matches no test; choose from FullRate, Stalls, Blocked, Reset, Corners\n"
    )


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("", {}, "TOPLEVEL is not given; choose from nc_resnn, "),
        ("resnn", {}, "no TOPLEVEL 'resnn'; choose from nc_resnn, "),
        ("nc_idct", {"simulator": "ghdl"}, "choose from icarus, verilator"),
        ("nc_unpair", {"parameters": "LANES=2"}, "no parameter 'LANES'; choose from WIDTH"),
        ("nc_idct", {"parameters": "LANES=0"}, "LANES is 0; choose 1 to 64"),
        ("nc_resnn", {"parameters": "DATA_W=12"}, "choose 8 to 2048 in steps of 8"),
        ("nc_idct", {"parameters": "LANES=two"}, "write NAME=VALUE with a whole number"),
        ("nc_idct", {"test": "("}, "not a regular expression"),
        ("nc_idct", {"seed": -1}, "SEED is -1"),
        ("nc_synapse", {"vectors": ROOT}, "replays no VECTORS; choose from nc_resnn, "),
        ("nc_idct", {"vectors": ROOT}, "layers.json: No such file"),
    ],
)
def test_wrong_use_names_the_choices(name, options, message):
    with pytest.raises(InputError) as error:
        Request.parse(name, **options)
    assert message in str(error.value)
    assert "\n" not in str(error.value)
