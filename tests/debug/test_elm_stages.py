"""A bug planted in a block of nc_elm is reported as that block's."""

import pytest

from neurocores_flow.debug.diagnosis import diagnose


@pytest.mark.parametrize(
    ("file", "old", "new", "test", "stage", "label"),
    [
        # A total is not forwarded from the group of 3 cycles before.
        (
            "nc_elm_totals.sv",
            "choosing_gap_q[3] ? earlier_q : stored",
            "stored",
            "Rates",
            "totals",
            "group 1, output 0",
        ),
        ("nc_elm_hidden.sv", "<= -read_q", "<= ~read_q", "ByHand", "negated inputs", "input 0"),
    ],
)
def test_the_first_wrong_stage_is_the_edited_one(copy, file, old, new, test, stage, label):
    copy.edit(file, old, new)
    outcome = copy.simulate("nc_elm", simulator="icarus", test=f"^{test}$", waves=True)
    (line,) = diagnose(outcome, view=False).check(test).stages
    assert line.startswith(f"first wrong stage: {stage} (rtl/elm/{file}) at ")
    assert f" {label}, expected " in line


def test_a_wrong_word_of_a_table_is_laid_at_the_table(copy):
    copy.edit("nc_elm_table.sv", "lane == LANE_W'", "lane != LANE_W'")
    outcome = copy.simulate("nc_elm", simulator="icarus", test="^AnyOrder$", waves=True)
    (line,) = diagnose(outcome, view=False).check("AnyOrder").stages
    assert line.startswith("first wrong stage: table (rtl/elm/nc_elm_table.sv) at ")


def test_an_idle_lane_that_fires_is_caught_by_one_test_alone(copy):
    copy.edit("nc_elm_neuron.sv", "live ? activated : '0", "activated")
    outcome = copy.simulate("nc_elm", simulator="icarus", test="^IdleLanes$")
    (failure,) = diagnose(outcome, view=False).failures
    assert "outputs[0]: expected 1, got 3" in failure
    assert "first wrong stage: activations (rtl/elm/nc_elm_neuron.sv) at " in failure
    assert ", neuron 1, expected 0, got " in failure
