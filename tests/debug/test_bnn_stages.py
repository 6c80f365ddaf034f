# SPDX-License-Identifier: Apache-2.0
"""A bug planted in a block of nc_bnn fails a directed test, and is reported as that block's."""

import pytest

from neurocores_flow.debug.diagnosis import diagnose


@pytest.mark.parametrize(
    ("file", "old", "new", "test", "stage", "label"),
    [
        # With an odd height, the last pooled line is taken to touch the padding.
        (
            "nc_bnn_windows.sv",
            "(corner_q[1] && !edge_y_q[0])",
            "corner_q[1]",
            "Pooling",
            "window's bottom",
            "layer 0, y 1, x 0, neuron 0",
        ),
        ("nc_bnn_operands.sv", "8'h80", "8'h00", "ByHand", "operand", "neuron 0, step 1"),
        (
            "nc_bnn_report.sv",
            "score_q > best_q",
            "score_q >= best_q",
            "Winners",
            "result",
            "status",
        ),
    ],
)
def test_the_first_wrong_stage_is_the_edited_one(copy, file, old, new, test, stage, label):
    copy.edit(file, old, new)
    outcome = copy.simulate("nc_bnn", simulator="icarus", test=f"^{test}$", waves=True)
    (line,) = diagnose(outcome, view=False).check(test).stages
    assert line.startswith(f"first wrong stage: {stage} (rtl/bnn/{file}) at ")
    assert f" {label}, expected " in line
