# SPDX-License-Identifier: Apache-2.0
"""An upper bound on the cycles that a sample adds to a stream through `nc_mlp`."""

from neurocores.mlp.build import MlpBuild
from neurocores.mlp.model import MlpModel

# These two exclude the levels of the adder tree.
_VALUE_LATENCY = 12  # from a group's last beat until its first value can be read
_SETTLE = 11  # after each layer of an update
_LOAD_WAIT = 2  # for the last delta of a group to reach its lane
_REPORT_LATENCY = 6


def sample_cycles(
    model: MlpModel, build: MlpBuild, *, update: bool = False, targets: bool = False
) -> int:
    """Return the bound for a sample that may cause an update, and may have targets."""
    lanes, beat_bytes = build.lanes, min(build.data_w // 8, 2)
    shapes = [(-(-len(layer) // lanes), len(layer), len(layer[0])) for layer in model.layers]
    levels = max(lanes - 1, 1).bit_length()
    latency = _VALUE_LATENCY + levels
    forward, fed = 2, latency
    for groups, _, columns in shapes:
        # The values of the last group before are late, unless earlier groups give enough to do.
        forward += groups * max(columns, lanes) + max(latency - fed, 0)
        fed = (groups - 1) * lanes
    outputs = latency + min(shapes[-1][1], lanes)
    report = _REPORT_LATENCY + model.result_layout.itemsize
    if update:
        settle = _SETTLE + levels
        passes = sum(
            (2 if index else 1) * groups * (lanes + _LOAD_WAIT + columns) + settle
            for index, (groups, _, columns) in enumerate(shapes)
        )
        forward, outputs = forward + outputs + settle + passes, 0
    # The next sample's first group ends only when this result has left.
    waiting = max(outputs + report - shapes[0][2], 0)
    layout = model.training_layout if targets else model.sample_layout
    return int(max(forward + waiting, layout.itemsize // beat_bytes + 1))
