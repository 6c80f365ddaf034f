"""From a failure to its stage, its replay and its waveform, on the design of `neurocores new`."""

import re
import shlex

import pytest
from pywellen import Waveform

from neurocores_flow.debug.diagnosis import diagnose
from neurocores_flow.scaffold import write_design
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate

NEVER_SATURATES = {
    "sv": ("overflow ?", "1'b0 ?"),
    "vhdl": ("exact(WIDTH) /= exact(WIDTH - 1)", "false"),
}


def planted(folder, old, new, language="sv", file="rtl/*"):
    if not folder.exists():
        write_design(folder, language)
    (path,) = folder.glob(file)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return folder


def run(folder, **options):
    return diagnose(simulate(Request.parse(str(folder), **options)))


@pytest.mark.parametrize(
    ("language", "simulator"),
    [("sv", "icarus"), ("sv", "verilator"), ("vhdl", "ghdl"), ("vhdl", "icarus")],
)
def test_the_report_and_the_view_show_the_first_wrong_value(tmp_path, language, simulator):
    folder = planted(tmp_path / "design", *NEVER_SATURATES[language], language)
    outcome = run(folder, simulator=simulator, test="Extremes")
    # -128 + -128 wraps to 0.
    line = r"^first wrong stage: sum \(rtl/frame_sum.\w+\) at (\d+) ns: sample 0, value 1, "
    time = int(re.search(line + "expected -128, got 0$", outcome.failures[0], re.MULTILINE)[1])
    assert re.search(rf"^\*\S+ {time} ", outcome.save_file.read_text(), re.MULTILINE)
    view = Waveform(str(outcome.save_file.with_suffix(".vcd")))
    rows = ("test", "sample", "sum.expected", "sum.actual", "sum.differs")
    assert [view[f"testbench.{row}"].signal.value_at(time) for row in rows] == [
        "Extremes",
        0,
        0x80,
        0,
        1,
    ]
    assert view["testbench.sum.differs"].signal.value_at(time - 1) == 0
    assert view["frame_sum.exact"].signal.value_at(time) == 0x100  # a signal that nobody listed


def test_a_fixed_point_value_is_reported_as_a_real_number(tmp_path):
    folder = planted(tmp_path / "design", "{!negative}", "{negative}")
    planted(folder, "signed=True)]", "signed=True, frac=3)]", file="testbench.py")
    assert "value 1, expected -16, got -0.125" in run(folder, test="Extremes").failures[0]


def test_a_fault_after_the_last_probe_is_laid_at_the_output(tmp_path):
    folder = planted(
        tmp_path / "design", "m_axis_tdata  <= saturated", "m_axis_tdata <= ~saturated"
    )
    report = run(folder, test="Extremes").failures[0]
    assert re.search(r"first wrong stage: m_axis_tdata .* beat 0, expected -128, got 127", report)


def test_a_hang_names_the_last_progress_and_what_never_came(tmp_path):
    folder = planted(tmp_path / "design", "s_axis_tvalid && s_axis_tlast;", "1'b0;")
    outcome = run(folder, test="Extremes")
    assert "m_axis_tdata (rtl/frame_sum.sv): sample 0, beat 0 never came" in outcome.failures[0]
    progress = r"last progress: sum \(rtl/frame_sum.sv\) at (\d+) ns: sample 1, value 2"
    time = re.search(progress, outcome.failures[0])[1]
    assert re.search(rf"^\*\S+ {time} ", outcome.save_file.read_text(), re.MULTILINE)


def test_a_wrong_probe_is_told_apart_from_a_wrong_design(tmp_path, neurocores):
    planted(tmp_path / "design", '"saturated"', '"sum_q"', file="testbench.py")
    done = neurocores("sim", "design", "--test", "Extremes", "--waves")
    assert done.returncode == 0
    assert "Extremes passed, but a probe differs" in done.stdout
    planted(tmp_path / "design", '"sum_q"', '"absent"', file="testbench.py")
    assert "no signal absent" in neurocores("sim", "design", "--test", "Extremes", "--waves").stderr


def test_every_replay_fails_in_the_same_way_though_state_outlasts_a_test(tmp_path, neurocores):
    # A counter that no reset clears spoils every sum, once the first test has sent 200 frames.
    counter = "int seen = 0;\n  always @(posedge aclk) if (m_axis_tvalid && m_axis_tready) seen++;"
    folder = planted(tmp_path / "design", "logic negative,", f"{counter}\n  logic negative,")
    planted(folder, "m_axis_tdata  <= saturated", "m_axis_tdata <= saturated ^ (seen > 200)")
    failures = re.findall(
        r"^FAIL (\w+: at .*?wrong result.*?)$.*?replay: neurocores (.*?)$",
        neurocores("sim", "design").stdout,
        re.MULTILINE | re.DOTALL,
    )
    assert len(failures) == 4
    for message, replay in failures:
        assert message in neurocores(*shlex.split(replay)).stdout


def test_a_passing_run_records_and_reads_nothing(tmp_path):
    write_design(tmp_path / "design", "sv")
    outcome = run(tmp_path / "design", test="Extremes")
    assert (outcome.passed, outcome.save_file, outcome.trace) == (True, None, None)
    assert not list(outcome.folder.glob("timeline*"))
