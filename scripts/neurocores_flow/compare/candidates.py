# SPDX-License-Identifier: Apache-2.0
"""One core's part in a comparison: its model, its score and its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import neurocores
from neurocores.errors import CheckError, InputError
from neurocores.estimator import CoreEstimator
from neurocores_flow.compare.sizing import Size, size_as_built, size_to_fit
from neurocores_flow.data import Rows
from neurocores_flow.sim.builds import Notify
from neurocores_flow.synth.parts import ECP5, Part
from neurocores_flow.training import choice, fitting, report
from neurocores_flow.training.saved import check_saved

_TIMED_ROWS = 8  # on which the cycles are worked out


@dataclass(frozen=True, eq=False)
class Candidate:
    core: str
    estimator: CoreEstimator[Any]  # fitted on all rows, with the lanes of `size`
    score: float
    stored_bits: int
    size: Size
    remarks: Sequence[str]  # the warnings that `train` would print

    @property
    def fits(self) -> bool:
        return not self.size.lacking


@dataclass(frozen=True)
class LeftOut:
    core: str
    reason: str


def suitable_cores(rows: Rows) -> list[str]:
    """Return the cores that have an estimator for this table's target."""
    kind = choice.kind_for(rows)
    return [core for core in neurocores.CORES if choice.find_estimator(core, kind)]


def try_core(
    core: str, rows: Rows, part: Part | None, seed: int, notify: Notify
) -> Candidate | LeftOut:
    """Train a core with its defaults, as `train` does, and size it: to fit `part`, if given."""
    try:
        template = choice.estimator_for(core, rows)
        choice.configure(template, [], seed)
        notify("training")
        trained = fitting.train(template, rows, seed=seed)
        assert trained.trial is not None
        remarks = list(report.warnings(trained, check_saved(trained, rows)))
        estimator = trained.estimator
        timed = np.linspace(0, len(rows.features) - 1, _TIMED_ROWS, dtype=int)
        samples = estimator.samples(rows.features[timed])
        if part:
            size = size_to_fit(estimator, samples, part, notify)
        else:
            size = size_as_built(estimator, samples, ECP5, notify)
    except (InputError, CheckError) as error:
        return LeftOut(core, str(error))
    score = trained.trial.holdout.score(trained.trial.predictions)
    bits = estimator.model_.stored_bits(estimator.build())
    return Candidate(core, estimator, score, bits, size, remarks)


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Sort by score, as it is printed. Of equals, the one with fewer LUTs comes first."""
    return sorted(candidates, key=lambda each: (-round(each.score, 3), each.size.used.lut))
