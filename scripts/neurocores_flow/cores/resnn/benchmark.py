# SPDX-License-Identifier: Apache-2.0
"""The networks, floating-point baseline and designs that `bench` measures for nc_resnn."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.adam import Floats
from neurocores.resnn.build import ResnnBuild
from neurocores.resnn.compression import restore
from neurocores.resnn.estimator import ReSNNClassifier
from neurocores.resnn.inputs import LEVELS
from neurocores.resnn.model import ResnnModel
from neurocores.resnn.network import IntegerLayer
from neurocores.resnn.neuron import reference_spikes
from neurocores.resnn.synapse import reference_kernel
from neurocores.resnn.timing import forward_cycles
from neurocores.resnn.training import PRECISION, input_strengths
from neurocores_flow.bench.designs import Benchmark, Row, Small, rows_by_lanes
from neurocores_flow.bench.figures import Stage
from neurocores_flow.bench.targets import CYCLES, DSPS, IMAGE_BITS, LUTS, MEMORY_BITS, Target
from neurocores_flow.bench.workload import Predict, Workload, float32
from neurocores_flow.synth.parts import HX8K, UP5K
from neurocores_tb.datasets import mnist

_ENTRIES_PER_CURRENT = 8  # in the table of a neuron's spike counts


@cache
def resnn_mnist() -> Workload:
    return _workload(16)


@cache
def resnn_mnist_whole() -> Workload:
    return _workload(1)


def _workload(fr: int) -> Workload:
    data = mnist()
    resnn = ReSNNClassifier(fr=fr, image="28x28").fit(data.X_train, data.y_train)
    layers = resnn.model_.network.layers
    return Workload(
        estimator=resnn,
        build=resnn.build(),
        rows=data.X_test,
        classes=data.y_test,
        work=lambda rows: sum(map(_transform_products, layers)),
        stages=partial(_stages, resnn.model_),
        in_floats=_in_floats(resnn.model_),
        weights=sum(layer.restored_weights.size for layer in layers),
        coefficient_bits=resnn.bits,
    )


def _transform_products(layer: IntegerLayer) -> int:
    assert layer.forward is not None
    (row_orders, column_orders), rows = layer.forward.order_counts, len(layer.basis.rows)
    return column_orders * (layer.source.synapses + (rows * row_orders if rows > 1 else 0))


def _stages(model: ResnnModel, build: ResnnBuild) -> tuple[Stage, ...]:
    layers, stages = model.network.layers, []
    cycles = forward_cycles(model, layers, build)
    for name, layer, took in zip(("hidden", "output"), layers, cycles, strict=True):
        transform = -(-_transform_products(layer) // build.lanes)
        steps = -(-layer.source.neurons * layer.neuron.steps // build.units)
        stages += [
            Stage(f"{name}: its descriptor", took.descriptor, 0),
            Stage(f"{name}: the transform", took.transform, transform),
            Stage(f"{name}: the products", took.products, layer.source.weights.words.size),
            Stage(f"{name}: the neurons, after the products", took.neurons, steps),
            Stage(f"{name}: the {'result' if layer is layers[-1] else 'relay'}", took.output, 0),
        ]
    return tuple(stages)


def _in_floats(model: ResnnModel) -> Predict:
    """Return the floating-point baseline of a network that `ReSNNClassifier` trained.

    A CPU has room for the restored weights and for a table of spike counts by current, so the
    baseline needs no inverse DCT and no neuron steps.
    """
    hidden, output = (layer.source for layer in model.network.layers)
    relay, time = hidden.relay, hidden.time_base
    currents = np.arange(hidden.clamp[1] * _ENTRIES_PER_CURRENT + 1) / _ENTRIES_PER_CURRENT
    counts = reference_spikes(hidden.neuron, currents).sum(axis=0)
    spike_times = relay.origin + relay.slope * np.minimum(counts, relay.cap)
    relayed = float32(reference_kernel(time.read_time - spike_times, time.tau) * (counts > 0))
    strengths = input_strengths(np.arange(LEVELS + 1))
    # Scaled to table entries, with 0.5 added for rounding.
    (first, bias), (second, offset) = (
        (
            float32(restore(layer.weights).T * _ENTRIES_PER_CURRENT),
            float32(np.multiply(layer.bias, _ENTRIES_PER_CURRENT) + 0.5),
        )
        for layer in (hidden, output)
    )

    def predict(x: Floats) -> NDArray[Any]:
        entries = strengths.take(x.astype(np.intp)) @ first + bias
        entries = relayed.take(entries.astype(np.intp), mode="clip") @ second + offset
        return np.asarray(counts.take(entries.astype(np.intp), mode="clip").argmax(axis=1))

    return predict


_TARGETS = [
    Target(CYCLES, "at most", 5000),
    Target(LUTS, "at most", 10_000),
    Target(DSPS, "at most", 40),
    Target(IMAGE_BITS, "at most", 24_000),
    Target(MEMORY_BITS, "under", 100_000),
]
*_NARROW, _WIDE = rows_by_lanes("resnn", "784-64-10", resnn_mnist, {1: [], 4: [], 16: _TARGETS})
_WIDE = replace(_WIDE, samples=1000)  # every test image
_WHOLE = Row(
    core="resnn",
    size="784-64-10 at fr = 1",
    network=resnn_mnist_whole,
    lanes=_WIDE.lanes,
    samples=0,
    routed=False,
)
_SMALL = [
    # The default network for wine, 13-64-3.
    (UP5K, ResnnBuild(synapses=64, columns=13, neurons=67, words=168, lanes=1, forward=1)),
    # A compressed 4-8-3 network, on a part with no DSP.
    (HX8K, ResnnBuild(synapses=8, columns=4, neurons=11, words=16, lanes=1, serial=1)),
]
BENCHMARK = Benchmark(
    [*(replace(row, samples=40) for row in _NARROW), _WIDE],
    [
        Small(core="resnn", build=build.with_values(PRECISION.values()), part=part)
        for part, build in _SMALL
    ],
    storage=[_WIDE, _WHOLE],
)
