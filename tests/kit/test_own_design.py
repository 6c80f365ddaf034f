"""A design of the user's own, from `neurocores new` and from examples/."""

import shutil
from pathlib import Path

import pytest

from neurocores.errors import InputError
from neurocores_flow.debug.diagnosis import diagnose
from neurocores_flow.scaffold import write_design
from neurocores_flow.sim.designs import find_toplevel
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate
from planting import edit
from wheel_install import shell

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(folder, **options):
    return simulate(Request.parse(str(folder), **options))


@pytest.mark.parametrize("language", ["sv", "vhdl"])
def test_a_new_design_passes_with_only_the_wheel(installed, tmp_path, language):
    shell(f"neurocores new block --language {language}", tmp_path, installed)
    assert len((tmp_path / "block/testbench.py").read_text().splitlines()) < 50
    assert "6 passed, 0 failed" in shell("neurocores sim block", tmp_path, installed)
    assert "seed 7" in shell("make sim SEED=7 PARAMS=WIDTH=3", tmp_path / "block", installed)


@pytest.mark.parametrize("example", ["moving_average", "own_unpair"])
def test_an_example_passes_with_only_the_wheel(installed, tmp_path, example):
    shutil.copytree(EXAMPLES / example, tmp_path / example, ignore=shutil.ignore_patterns("build"))
    assert " 0 failed" in shell(f"neurocores sim {example}", tmp_path, installed)


@pytest.mark.parametrize(
    ("old", "new", "test", "message"),
    [
        ("overflow ?", "1'b0 ?", "Extremes", "data[0]: expected -128, got 0"),
        (
            "s_axis_tvalid && s_axis_tlast",
            "s_axis_tlast",
            "Stalls",
            "no sample asked for|wrong result",
        ),
        (
            "      m_axis_tvalid <= 1'b0;",
            "      if ($time < 50 || m_axis_tready) m_axis_tvalid <= 0;",
            "Reset",
            "no sample asked for|wrong result",
        ),
        ("!m_axis_tvalid || m_axis_tready", "1'b1", "Stalls", "while it waited|fell before"),
        ("      sum_q <= '0;\n", "      if ($time < 50) sum_q <= '0;\n", "Reset", "wrong result"),
    ],
)
def test_a_planted_bug_fails_and_so_does_its_replay(design, neurocores, old, new, test, message):
    edit(design / "rtl/frame_sum.sv", old, new)
    done = neurocores("sim", "design", "--test", test)
    assert done.returncode == 1
    assert any(each in done.stdout for each in message.split("|"))
    replay = f"neurocores sim design --sim icarus --seed 1 --test '^{test}$' --waves"
    assert replay in done.stdout
    assert neurocores(*replay.replace("'", "").split()[1:]).returncode == 1


def test_the_waves_show_the_designs_own_clock_and_streams(design):
    text = diagnose(run(design, test="Extremes", waves=True)).save_file.read_text()
    for name in ("aclk", "aresetn", "s_axis_tdata[7:0]", "m_axis_tready"):
        assert f"frame_sum.{name}" in text


def test_a_wrong_port_name_is_named(design):
    edit(design / "testbench.py", '"aclk"', '"clock"')
    assert "frame_sum has no port 'clock'" in run(design, test="Extremes").failures[0]


def test_an_edit_of_an_included_file_is_built(design):
    edit(design / "rtl/frame_sum.sv", "overflow ?", '\n`include "when.inc"\n?')
    (design / "rtl/when.inc").write_text("overflow\n")
    assert run(design, test="Extremes").passed
    (design / "rtl/when.inc").write_text("1'b0\n")
    assert not run(design, test="Extremes").passed


def test_two_designs_keep_their_own_modules(design, tmp_path):
    write_design(other := tmp_path / "other", "sv")
    edit(other / "model.py", "return sums[1:]", "return sums[:-1]")
    first, second = find_toplevel(str(design)), find_toplevel(str(other))
    outcomes = [simulate(Request.parse(each, test="Extremes")) for each in (first, second)]
    assert [each.passed for each in outcomes] == [True, False]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("from model", "from modle", r"testbench.py, line \d+: ModuleNotFoundError"),
        ("class Extremes", "clas Extremes", r"testbench.py, line \d+: SyntaxError"),
        ("TOPLEVEL = kit.Toplevel", "TOPLEVEL = dict", "defines no Toplevel"),
        ("frame_sum.*", "absent.sv", "there is no source file .*absent.sv"),
    ],
)
def test_a_broken_testbench_is_a_clear_error(design, old, new, message):
    edit(design / "testbench.py", old, new)
    with pytest.raises(InputError, match=message):
        run(design)


def test_the_page_shows_the_testbench_that_new_writes(design):
    _, _, code = (design / "testbench.py").read_text().partition('"""')
    assert code in (EXAMPLES.parent / "docs/kit.md").read_text()


def test_new_overwrites_nothing(design, neurocores):
    (design / "model.py").write_text("mine")
    done = neurocores("new", "design")
    assert (done.returncode, (design / "model.py").read_text()) == (2, "mine")


def test_an_ordinary_sequence_is_checked_to_its_last_result(tmp_path):
    folder = shutil.copytree(EXAMPLES / "moving_average", tmp_path / "filter")
    # The driver queues every item at once, so the objection has dropped long before this result.
    edit(folder / "rtl/moving_average.v", "mean_o  = total", "mean_o  = total == 0 ? 1 : total")
    assert "wrong result for sample 43" in run(folder, test="Step").failures[0]


def test_settings_of_the_config_db_take_effect(tmp_path):
    for stall in (0.5, 0):
        folder = shutil.copytree(EXAMPLES / "moving_average", tmp_path / str(stall))
        edit(folder / "testbench.py", '"stall", 0.5', f'"stall", {stall}')
        assert bool(run(folder, test="Step").hits["handshake: result held back"]) == bool(stall)
