# SPDX-License-Identifier: Apache-2.0
"""The networks, floating-point baseline and designs that `bench` measures for nc_art1."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.adam import Floats
from neurocores.art1.build import Art1Build
from neurocores.art1.estimator import ART1
from neurocores.art1.fonts import FONTS
from neurocores.art1.model import Art1Model
from neurocores.art1.reference import L
from neurocores.art1.search import FULL_VIGILANCE
from neurocores_flow.bench.designs import Benchmark, Small, rows_by_lanes
from neurocores_flow.bench.targets import CYCLES, LEARNING, Target
from neurocores_flow.bench.workload import Predict, Workload, float32
from neurocores_flow.synth.parts import HX8K


@cache
def art1_glyphs() -> Workload:
    """Preload a template per glyph, so that each training sample searches ten and updates one."""
    glyphs = FONTS["round"]
    art = ART1(vigilance=0.875, categories=len(glyphs), complement=False).fit(glyphs)
    art.model_ = replace(art.model_, templates=glyphs, labels=art.model_.labels[:0])
    return Workload(
        estimator=art,
        build=Art1Build(inputs=45, categories=10, complement=0, data_w=64, slice_w=64),
        rows=glyphs.astype(float),
        work=lambda rows: len(glyphs),
        in_floats=_in_floats(art.model_),
    )


def _in_floats(model: Art1Model) -> Predict:
    templates, vigilance = float32(model.templates.T), model.vigilance / FULL_VIGILANCE
    weights = L / (L - 1 + templates.sum(axis=0))

    def predict(x: Floats) -> NDArray[Any]:
        overlaps = x @ templates
        choices = overlaps * weights * (overlaps >= vigilance * x.sum(axis=1, keepdims=True))
        return np.where(choices.any(axis=1), choices.argmax(axis=1), -1)

    return predict


_TARGETS = {
    1: [Target(CYCLES, "at most", 12)],
    4: [Target(CYCLES, "at most", 3)],
    10: [Target(CYCLES, "at most", 1), Target(LEARNING, "at most", 16)],
}
_BUILD = Art1Build(inputs=45, categories=10, complement=0, lanes=1, data_w=32, slice_w=32)
_SMALL = Small(core="art1", build=_BUILD, part=HX8K)
BENCHMARK = Benchmark(rows_by_lanes("art1", "45 x 10", art1_glyphs, _TARGETS), [_SMALL])
