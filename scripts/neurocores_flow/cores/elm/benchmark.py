# SPDX-License-Identifier: Apache-2.0
"""The networks, floating-point baseline and designs that `bench` measures for nc_elm."""

from functools import cache

import numpy as np

from neurocores.elm.build import ElmBuild
from neurocores.elm.estimator import ELMRegressor
from neurocores.elm.surfaces import SURFACES, grid
from neurocores_flow.bench.designs import Benchmark, Small, rows_by_lanes
from neurocores_flow.bench.targets import CYCLES, DSPS, Target
from neurocores_flow.bench.workload import SEED, Predict, Workload, float32
from neurocores_flow.synth.parts import HX8K


@cache
def elm_surface() -> Workload:
    surface, points = SURFACES["sine-cosine"], np.random.default_rng(SEED).permutation(grid())
    train, test = points[:2000], points[2000:3000]
    elm = ELMRegressor(neurons=surface.neurons, activation="step", random_state=SEED)
    elm.fit(train, surface.heights(train))
    return Workload(
        estimator=elm,
        build=ElmBuild(inputs=2, neurons=300, outputs=1, relu=0),
        rows=test,
        work=lambda rows: elm.model_.neurons,
        in_floats=_in_floats(elm),
    )


def _in_floats(estimator: ELMRegressor) -> Predict:
    """Return the floating-point baseline of a model with step neurons and one output."""
    model, scale = estimator.model_, estimator.output_scale_
    weights, thresholds = float32(model.input_weights.T), float32(-model.biases)
    readout = float32(model.output_weights[:, 0] * scale)
    intercept = float(model.intercepts[0] * scale + estimator.output_offset_)
    return lambda x: (x @ weights > thresholds).astype(np.float32) @ readout + intercept


_TARGETS = {1: [], 4: [], 16: [Target(CYCLES, "at most", 22), Target(DSPS, "at most", 0)]}
_ROWS = rows_by_lanes("elm", "2 x 300", elm_surface, _TARGETS)
_BUILD = ElmBuild(inputs=2, neurons=300, outputs=1, relu=0, lanes=1)
BENCHMARK = Benchmark(_ROWS, [Small(core="elm", build=_BUILD, part=HX8K)], simulated=_ROWS[1])
