# SPDX-License-Identifier: Apache-2.0
"""A trained network to measure, and the rows that it is measured on."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurocores.adam import Floats
from neurocores.build import CoreBuild
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Ints, Reals
from neurocores_flow.bench.figures import Stage
from neurocores_tb.shell.batch import Batch

SEED = 0

Predict = Callable[[Floats], NDArray[Any]]
"""A network as a CPU would run it: from rows of scaled features to their predictions."""


def float32(values: ArrayLike) -> Floats:
    return np.ascontiguousarray(values, dtype=np.float32)


@dataclass(frozen=True, eq=False, kw_only=True)
class Workload:
    estimator: CoreEstimator[Any]
    build: CoreBuild  # each design sets its own LANES
    rows: Reals
    classes: Ints | None = None  # the true class of each row
    work: Callable[[Reals], float]  # mean operations per row that the lanes share
    stages: Callable[[Any], tuple[Stage, ...]] = lambda build: ()  # where a build's cycles go
    in_floats: Predict
    weights: int = 0  # for a compressed network, the number of weights before compression
    coefficient_bits: int = 0

    @property
    def learns(self) -> bool:
        return hasattr(self.estimator, "partial_fit")

    def on(self, lanes: int) -> CoreBuild:
        return self.build.with_values({"LANES": lanes})

    def first(self, count: int) -> Ints:
        """Return the indices of the first `count` rows, wrapping round if there are fewer."""
        return np.arange(count) % len(self.rows)

    def batch(self, lanes: int, count: int, *, learning: bool = False) -> Batch:
        estimator, chosen = self.estimator, self.first(count)
        labels = self.classes[chosen] if learning and self.classes is not None else None
        samples = estimator.frames(estimator.scaling_.codes(self.rows[chosen]), labels)
        model = deepcopy(estimator.model_)
        model.learning = learning
        return Batch(model, self.on(lanes), samples, [])
