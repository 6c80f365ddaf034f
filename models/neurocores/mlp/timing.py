"""How many cycles a sample adds to a stream through `nc_mlp`, at most."""

from neurocores.mlp.build import MlpBuild
from neurocores.mlp.model import MlpModel

_VALUE_LATENCY = 11  # from a group's last beat until its first value can be read
_SETTLE = 11  # after each layer of a lesson, less the levels of the adder tree
_REPORT_LATENCY = 6


def sample_cycles(model: MlpModel, build: MlpBuild, *, lesson: bool = False) -> int:
    lanes, beat_bytes = build.lanes, min(build.data_w // 8, 2)
    shapes = [(-(-len(layer) // lanes), len(layer), len(layer[0])) for layer in model.layers]
    forward, fed = 2, _VALUE_LATENCY
    for groups, _, columns in shapes:
        # The values of the last group before are late, unless earlier groups give enough to do.
        forward += groups * max(columns, lanes) + max(_VALUE_LATENCY - fed, 0)
        fed = (groups - 1) * lanes
    outputs = _VALUE_LATENCY + min(shapes[-1][1], lanes)
    report = _REPORT_LATENCY + model.result_layout.itemsize
    if lesson:
        settle = _SETTLE + max(lanes - 1, 1).bit_length()
        passes = sum(
            (2 if index else 1) * groups * (lanes + 1 + columns) + settle
            for index, (groups, _, columns) in enumerate(shapes)
        )
        forward, outputs = forward + outputs + settle + passes, 0
    # The next sample's first group ends only when this result has left.
    waiting = max(outputs + report - shapes[0][2], 0)
    return int(max(forward + waiting, model.sample_layout.itemsize // beat_bytes + 1))
