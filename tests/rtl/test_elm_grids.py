"""`nc_elm` over the whole 128 by 128 grid of each surface, through the C++ harness."""

from pathlib import Path

import pytest

from neurocores import ELMRegressor
from neurocores.elm.surfaces import SURFACES, grid
from neurocores.rtl import RTL_DIR
from neurocores_flow.verify import harness
from neurocores_flow.verify.verdict import judge
from neurocores_tb.shell.batch import Batch


@pytest.mark.parametrize(("activation", "target"), [("step", 0.96), ("relu", 0.995)])
def test_the_rtl_equals_the_model_and_reaches_its_target(activation, target):
    points = grid()
    for name, surface in SURFACES.items():
        heights = surface.heights(points)
        elm = ELMRegressor(neurons=surface.neurons, activation=activation, lanes=8)
        build = elm.fit(points, heights).build().with_values({"NEURONS": 300})
        batch = Batch(elm.model_, build, elm.samples(points), [])
        streamed = harness.stream(batch, RTL_DIR, Path("build").absolute(), lambda doing: None)
        verdict = judge(elm, batch, streamed, heights)
        assert (verdict.samples, verdict.passed) == (128 * 128, True), name
        assert verdict.score >= target, name
