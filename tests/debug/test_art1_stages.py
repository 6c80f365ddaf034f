"""A bug planted in a block of nc_art1 is reported as that block's."""

import re

import pytest

from neurocores_flow.debug.diagnosis import diagnose


@pytest.mark.parametrize(
    ("file", "old", "new", "test", "stage", "label"),
    [
        ("compare", "for_high_q > for", "for_high_q < for", "Winners", "group lane", "pass 0"),
        ("running", "greater[replaced_q]", "greater[0]", "Groups", "best group", "pass 0"),
        ("control", "overlap + 1'b1", "overlap + 2'd2", "MatchTracking", "min overlap", "pass 1"),
        ("array", "pattern_bits | ~in_use", "~in_use", "Refined", "kept bits", r"category \d+"),
    ],
)
def test_the_first_wrong_stage_is_the_edited_one(copy, file, old, new, test, stage, label):
    copy.edit(f"nc_art1_{file}.sv", old, new)
    params = "LANES=2" if file == "running" else ""  # one group needs no running best
    outcome = copy.simulate(
        "nc_art1", simulator="icarus", parameters=params, test=f"^{test}$", waves=True
    )
    (line,) = diagnose(outcome, view=False).check(test).stages
    place = rf"{stage} \(rtl/art1/nc_art1_{file}.sv\) at \d+ ns: sample \d+, {label},"
    assert re.match(f"first wrong stage: {place}", line), line
