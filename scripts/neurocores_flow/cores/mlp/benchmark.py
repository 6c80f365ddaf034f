# SPDX-License-Identifier: Apache-2.0
"""The networks, floating-point baseline and designs that `bench` measures for nc_mlp."""

from dataclasses import replace
from functools import cache

from neurocores.mlp.build import MlpBuild
from neurocores.mlp.estimator import MLPClassifier
from neurocores.mlp.model import MlpModel
from neurocores_flow.bench.designs import CLOSES, Benchmark, Row, Small, rows_by_lanes
from neurocores_flow.bench.targets import CYCLES, DSPS, LEARNING, LUTS, Target
from neurocores_flow.bench.workload import Predict, Workload, float32
from neurocores_flow.cores.mlp.unrolled import WEIGHT_BITS, Unrolled
from neurocores_flow.synth.parts import HX8K
from neurocores_tb.datasets import split


@cache
def mlp_digits() -> Workload:
    return _workload("digits", MLPClassifier(hidden=32, activation="ramp"))


@cache
def mlp_iris() -> Workload:
    return _workload("iris", MLPClassifier(hidden=8, activation="ramp"))


def _workload(name: str, mlp: MLPClassifier) -> Workload:
    """Train on a data set. The core is equally fast with any activation; a ramp favours da4ml."""
    data = split(name)
    mlp.fit(data.X_train, data.y_train)
    return Workload(
        estimator=mlp,
        build=mlp.build(),
        rows=data.X_test,
        classes=data.y_test,
        work=lambda rows: sum(layer[:, 1:].size for layer in mlp.model_.layers),
        in_floats=_in_floats(mlp.model_),
    )


def _in_floats(model: MlpModel) -> Predict:
    """Return the floating-point baseline of a model with one hidden layer of ramps."""
    first, second = (model.weight.decode(layer) for layer in model.layers)
    weights, bias = float32(model.value.decode(first[:, 1:].T)), float32(first[:, 0])
    readout, offset = float32(second[:, 1:].T), float32(second[:, 0])
    low, high = float32([-1, 1])
    return lambda x: ((x @ weights + bias).clip(low, high) @ readout + offset).argmax(axis=1)


_CYCLES = Target(CYCLES, "at most", 180), Target(LEARNING, "at most", 600)
_AREA = Target(DSPS, "at most", 20), Target(LUTS, "at most", 5000)
_ROWS = rows_by_lanes("mlp", "64-32-10", mlp_digits, {1: [], 4: [], 16: [*_CYCLES, *_AREA]})
_BUILD = MlpBuild(inputs=4, hidden=8, outputs=3, layers=2, lanes=1)
_IRIS = Row(core="mlp", size="4-8-3", network=mlp_iris, lanes=1, samples=45, targets=(CLOSES,))
_COMPARISON = [
    _ROWS[0],
    _ROWS[-1],
    Unrolled(core="mlp", size=_ROWS[0].size, network=_ROWS[0].network, routed=False),
    _IRIS,
    replace(_IRIS, lanes=4),
    Unrolled(core="mlp", size=_IRIS.size, network=_IRIS.network),
]
_RIVAL = f"da4ml, which has fixed weights of {WEIGHT_BITS} bits"
_SMALL = Small(core="mlp", build=_BUILD, part=HX8K)
BENCHMARK = Benchmark(_ROWS, [_SMALL], comparison=_COMPARISON, rival=_RIVAL, simulated=_ROWS[1])
