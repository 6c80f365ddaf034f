"""A bug planted in a block of `nc_resnn` is reported at that block's stage."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from neurocores.resnn import Network, ResnnBuild
from neurocores_flow.debug.diagnosis import diagnose
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate
from neurocores_tb.resnn import NC_RESNN
from neurocores_tb.resnn.core_bench import ResnnBench
from neurocores_tb.resnn.networks import Outline
from neurocores_tb.resnn.stages import core_stages


def failure(tmp_path, file, old, new, test, parameters=""):
    rtl_dir = shutil.copytree(NC_RESNN.rtl_dir, tmp_path / "rtl")
    path = rtl_dir / "resnn" / file
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))
    toplevel = replace(NC_RESNN, rtl_dir=rtl_dir)
    request = Request.parse(
        toplevel,
        simulator="icarus",
        parameters=parameters,
        test=f"^{test}$",
        waves=True,
        build_dir=tmp_path,
    )
    (report,) = diagnose(simulate(request), view=False).failures
    return report


@pytest.mark.parametrize(
    ("file", "old", "new", "stage", "label"),
    [
        (
            "nc_idct_cosine.sv",
            "quadrants + 2'(wraps)",
            "quadrants",
            "cosine",
            r"layer 0, neuron 0, \w+, coefficient \d+, input \d+",
        ),
        ("nc_alpha.sv", "drop_knot - ", "drop_knot + ", "kernel", r"layer 0, neuron 0, input \d+"),
        ("nc_izhikevich.sv", "OFFSET - ", "OFFSET + ", "last v", "layer 0, neuron 0"),
    ],
)
def test_the_first_wrong_stage_is_that_of_the_bug(tmp_path, file, old, new, stage, label):
    report = failure(tmp_path, file, old, new, "Shapes")
    line = rf"^first wrong stage: {stage} \(rtl/resnn/{file}\) at \d+ ns: sample \d+, {label}, exp"
    assert re.search(line, report, re.MULTILINE), report


@pytest.mark.parametrize(
    ("file", "old", "new", "stage"),
    [
        ("nc_kernel_table.sv", "(origin) + ", "(origin) - ", "kernel"),
        ("nc_dct.sv", "{in_point, 1'b1}", "{in_point, 1'b0}", "transform"),
        ("nc_resnn_products.sv", "address + move_q", "address - move_q", "spectrum"),
        ("nc_resnn_gain.sv", "(total_q) + ", "(total_q) - ", "level"),
        ("nc_narrow_neuron.sv", "+ SUM_W'(square_q[LEVEL_FRAC-1])", "", "last x of unit 0"),
    ],
)
def test_a_bug_in_the_forward_datapath_is_found_at_its_stage(tmp_path, file, old, new, stage):
    test = "CountEdges" if "neuron" in file else "Orders"
    report = failure(tmp_path, file, old, new, test, "FORWARD=1 COEF_W=8 BASIS_FRAC=12")
    assert f"first wrong stage: {stage} (rtl/resnn/{file}) at " in report, report


def test_a_hang_in_the_first_layer_is_not_laid_at_a_stage_that_waits_for_the_second(tmp_path):
    report = failure(tmp_path, "nc_resnn_relay.sv", "{first_neuron, 1'b1}", "'0", "Relays")
    stage = "relayed time (rtl/resnn/nc_resnn_relay.sv): sample 0, layer 0, neuron 0"
    assert f"first wrong stage: {stage} never came" in report


def test_a_large_sample_has_values_for_each_spike_and_neuron_but_not_for_each_beat():
    build = ResnnBuild(synapses=200, neurons=10, words=8192)
    bench = ResnnBench(build, np.random.default_rng(0))
    model = bench.model(Network(bench.layers([Outline(200, 10, 100)]), build))
    stages = core_stages(model, build, np.zeros(200, np.int64))
    assert "cosine" not in stages
    assert (len(stages["weight"]), len(stages["last v"])) == (2000, 10)
