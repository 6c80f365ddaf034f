"""A bug planted in `nc_lvq` is laid at its own stage."""

import re

import pytest

from neurocores_flow.debug.diagnosis import diagnose


@pytest.mark.parametrize(
    ("block", "old", "new", "test", "stage", "label"),
    [
        (
            "distances",
            "(inverted_q & negative_q)",
            "(inverted_q & '0')",
            "Preloaded",
            "distances",
            r"prototype \d",
        ),
        (
            "nearest",
            "in_distance < distance",
            "in_distance > distance",
            "Stalls",
            "nearest distance",
            r"up to prototype \d",
        ),
        (
            "update",
            "delta_entry_q - delta_q",
            "delta_entry_q + delta_q",
            "Updates",
            "moved features",
            r"prototype \d, dimension \d",
        ),
        ("regs", "dimensions_used /= 0 and", "true and", "NoModel", "model fits", "its last word"),
    ],
)
def test_a_bug_is_laid_at_its_own_stage(copy, block, old, new, test, stage, label):
    copy.edit(f"nc_lvq_{block}.vhd", old, new)
    outcome = diagnose(copy.simulate("nc_lvq", test=f"^{test}$", waves=True), view=False)
    place = rf"{stage} \(rtl/lvq/nc_lvq_{block}.vhd\) at \d+ ns: sample \d+, {label}, expected "
    assert re.search(f"^first wrong stage: {place}", outcome.failures[0], re.MULTILINE)


def test_an_unknown_output_is_traced_to_the_first_unknown_valid(copy):
    reset = "(rst = '1') then\n        state_q"
    copy.edit("nc_lvq_update.vhd", reset, reset.replace("=", "/="))
    outcome = diagnose(copy.simulate("nc_lvq", simulator="icarus", test="^Preloaded$"), view=False)
    line = r"^first wrong stage: .* \(rtl/lvq/nc_lvq_update.vhd\): its valid, \S+, is X or Z$"
    assert re.search(line, outcome.failures[0], re.MULTILINE)
