# SPDX-License-Identifier: Apache-2.0
"""The networks, floating-point baseline and designs that `bench` measures for nc_lvq."""

from functools import cache

from scipy.spatial.distance import cdist

from neurocores.lvq.build import LvqBuild
from neurocores.lvq.estimator import LVQClassifier
from neurocores.lvq.model import LvqModel
from neurocores_flow.bench.designs import Benchmark, Engine, Small, rows_by_lanes
from neurocores_flow.bench.targets import CYCLES, DSPS, LUTS, MICROSECONDS, Target
from neurocores_flow.bench.workload import SEED, Predict, Workload
from neurocores_flow.synth.parts import HX8K
from neurocores_tb.datasets import split


@cache
def lvq_digits() -> Workload:
    """Train the paper's size, 2 classes of 16 prototypes, to tell odd digits from even."""
    digits = split("digits")
    lvq = LVQClassifier(prototypes=16, epochs=0, random_state=SEED)
    lvq.fit(digits.X_train, digits.y_train % 2)
    return Workload(
        estimator=lvq,
        build=lvq.build(),
        rows=digits.X_test,
        classes=digits.y_test % 2,
        work=lambda rows: lvq.model_.prototypes.size,
        in_floats=_in_floats(lvq.model_),
    )


def _in_floats(model: LvqModel) -> Predict:
    prototypes = model.prototypes.astype(float)
    return lambda x: model.labels[cdist(x, prototypes, "cityblock").argmin(axis=1)]


_NO_DSP = Target(DSPS, "at most", 0)
_TARGETS = {
    1: [Target(CYCLES, "at most", 2100), _NO_DSP],
    4: [],
    16: [Target(CYCLES, "at most", 140), _NO_DSP, Target(MICROSECONDS, "under", 1.4)],
}
_ENGINE = Engine(
    core="lvq",
    parameters={"DIMENSIONS": 64, "PROTOTYPES": 32, "WIDTH": 16, "LANES": 1, "LEARN": 0},
    targets=(Target(LUTS, "at most", 284),),  # the paper's
)
_SMALL = Small(core="lvq", build=LvqBuild(dimensions=4, prototypes=12, lanes=1), part=HX8K)
BENCHMARK = Benchmark(rows_by_lanes("lvq", "64 x 32", lvq_digits, _TARGETS), [_ENGINE, _SMALL])
