# SPDX-License-Identifier: Apache-2.0
"""The network, floating-point baseline and designs that `bench` measures for nc_bnn."""

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neurocores.adam import Floats
from neurocores.bnn import BnnBuild, BnnModel
from neurocores.bnn.build import BLOCK
from neurocores.bnn.layer import KERNEL, POOL
from neurocores.fixed import Ints
from neurocores_flow.bench.designs import Benchmark, Small, rows_by_lanes
from neurocores_flow.bench.targets import CYCLES, DSPS, LUTS, Target
from neurocores_flow.bench.workload import SEED, Predict, Workload, float32
from neurocores_flow.cores.bnn.cnv import random_cnv
from neurocores_flow.synth.parts import UP5K

_IMAGES = 20
_IMAGES_AT_A_TIME = 4  # the windows of more would not stay in the CPU's cache


@cache
def bnn_cnv() -> Workload:
    estimator = random_cnv(SEED)
    model = estimator.model_
    products = sum(
        each.output_pixels * each.layer.weights.size * (POOL * POOL if each.layer.pool else 1)
        for each in model.placements
    )
    return Workload(
        estimator=estimator,
        build=model.smallest_build(),
        rows=np.random.default_rng(SEED).random((_IMAGES, model.inputs)),
        work=lambda rows: products / BLOCK,
        in_floats=_in_floats(model),
    )


def _in_floats(model: BnnModel) -> Predict:
    """Return the floating-point baseline of a model of bytes, with no padding or odd pooling."""
    weights = [float32(each.weights.reshape(each.neurons, -1).T) for each in model.layers]
    thresholds = [float32(each.thresholds) for each in model.layers]

    def labels(rows: Floats) -> Ints:
        x = rows.reshape(-1, *model.shape)
        for layer, matrix, threshold in zip(model.layers, weights, thresholds, strict=True):
            if layer.convolves:
                x = np.moveaxis(sliding_window_view(x, (KERNEL, KERNEL), (1, 2)), 3, -1)
            positions = x.shape[:3] if layer.convolves else x.shape[:1]
            sums = (x.reshape(-1, layer.fan_in) @ matrix).reshape(*positions, -1)
            if layer.pool:
                sums = np.maximum(sums[:, ::POOL], sums[:, 1::POOL])
                sums = np.maximum(sums[:, :, ::POOL], sums[:, :, 1::POOL])
            sums -= threshold
            x = np.copysign(np.float32(1), sums)
        return np.asarray(sums.argmax(axis=1))

    return lambda x: np.concatenate(
        [labels(x[at : at + _IMAGES_AT_A_TIME]) for at in range(0, len(x), _IMAGES_AT_A_TIME)]
    )


_TARGETS = [
    Target(CYCLES, "at most", 25_000),
    Target(LUTS, "at most", 20_000),
    Target(DSPS, "at most", 0),
]
_ROWS = [
    replace(row, samples=_IMAGES) for row in rows_by_lanes("bnn", "CNV", bnn_cnv, {64: _TARGETS})
]
_BUILD = BnnBuild(rows=16, lanes=1)  # for 8x8 images: a convolution, pooling, and two dense layers
BENCHMARK = Benchmark(_ROWS, [Small(core="bnn", build=_BUILD, part=UP5K)])
