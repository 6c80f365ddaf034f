# SPDX-License-Identifier: Apache-2.0
"""The probes of `nc_bnn`. `stages` has the values that the integer model expects of them."""

from dataclasses import replace

from neurocores.bnn import BnnBuild
from neurocores_tb.env import Probe

WEIGHTS_STAGE = "weights"
"""The stage that is blamed for a weight that reads back wrong over the bus."""

# Cycles from `u_steps.running_q`: one more than the stages of nc_bnn_pkg.
_SAMPLE_CYCLES, _OPERAND_CYCLES, _WEIGHT_CYCLES, _COUNT_CYCLES = 2, 12, 14, 19
_STEP = "u_steps.running_q"
_LANE = "u_array.g_cluster[0].g_lane[0].u_lane"


def probes(build: BnnBuild) -> list[Probe]:
    """Return the probes of a build, in pipeline order."""
    settings = [
        Probe(name, name, "u_shell.entered", "bnn/nc_bnn_regs.sv")
        for name in ("fits", "last_layer", "last_output", "pixel_bytes", "last_mask")
    ]
    sample = Probe("sample", "in_byte", "in_valid & in_ready", "common/nc_frame_in.sv")
    loop = [replace(each, in_loop=True) for each in [*_control(), *_datapath(build)]]
    engine = [
        Probe("sample word", "u_samples.word_q", "u_samples.write_q", "samples"),
        Probe("sample address", "u_samples.address_q", "u_samples.write_q", "samples"),
        *loop,
        Probe("scanned lane", "u_report.lane_q", "u_report.scanning_q", "report"),
        Probe("scanned totals", "scanned", "u_report.scanning_q", "array", signed=True),
        Probe("scores", "u_report.score_q", "u_report.valid_q", "report", signed=True),
        Probe("result", "out_data", "out_valid & out_ready", "report", signed=True),
        Probe("result end", "out_last", "out_valid & out_ready", "report"),
    ]
    return [
        *settings,
        sample,
        *(replace(each.under("u_engine"), file=f"bnn/nc_bnn_{each.file}.sv") for each in engine),
    ]


def _control() -> list[Probe]:
    layer = ["first", "last", "takes_bytes", "convolve", "pad", "pool", "height", "width", "spare"]
    layer += ["pixel_words", "line_words", "last_neuron", "block_rows", "first_row"]
    layer += ["source", "target"]
    window = ["y", "x", "block", "pass", "corner", "address", "row"]
    window += ["top", "bottom", "left", "right", "ends_word", "ends_layer"]
    return [
        Probe("layer refused", "refused", "u_layers.fetch_q[6]", "layers", delay=1),
        *(Probe(f"layer's {each}", f"u_layers.{each}_q", "start", "layers") for each in layer),
        *(Probe(f"window's {each}", f"u_windows.{each}_q", "take", "windows") for each in window),
        Probe("read address", "u_steps.address_q", _STEP, "steps"),
        Probe("padding", "u_steps.outside", _STEP, "steps"),
        Probe("row of weights", "u_steps.row_q", _STEP, "steps"),
        Probe("last step", "u_steps.ending", _STEP, "steps"),
    ]


def _datapath(build: BnnBuild) -> list[Probe]:
    """Return the probes from the memories to the feature maps. Lane 0 stands for all the counts."""
    return [
        Probe("sample read", "sample_word", _STEP, "samples", delay=_SAMPLE_CYCLES),
        Probe("map read", "map_word", _STEP, "maps", delay=_OPERAND_CYCLES - 1),
        Probe("operand", "u_operands.operand_q", _STEP, "operands", delay=_OPERAND_CYCLES),
        Probe("weight address", f"{_LANE}.address", _STEP, "array", delay=_WEIGHT_CYCLES - 3),
        Probe("lane's weights", f"{_LANE}.weights", _STEP, "lane", delay=_WEIGHT_CYCLES),
        Probe("equal pairs", "shared", _STEP, "count", delay=_COUNT_CYCLES - 2),
        Probe("half count", f"{_LANE}.half_count", _STEP, "lane", delay=_COUNT_CYCLES),
        Probe("totals", "u_array.totals", "ended", "lane", signed=True, lanes=build.lanes, delay=1),
        Probe("fired", "fired", "ended", "array", lanes=build.lanes, delay=2),
        Probe("activations", "u_maps.write_word", "u_maps.write", "maps"),
        Probe("map address", "u_maps.write_address", "u_maps.write", "maps"),
    ]
