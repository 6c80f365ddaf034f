# SPDX-License-Identifier: Apache-2.0
"""Verifies a fitted estimator's RTL on a table's rows."""

import re
import tempfile
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.classifier import CoreClassifier
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Ints, Reals
from neurocores.frames import NO_LABEL
from neurocores.regressor import LearningRegressor
from neurocores.rtl import RTL_DIR
from neurocores_flow.data import Rows, made_up_rows
from neurocores_flow.debug.diagnosis import diagnose
from neurocores_flow.sim.builds import Notify, quiet
from neurocores_flow.sim.outcome import Outcome
from neurocores_flow.sim.request import Request
from neurocores_flow.tools import cache_folder
from neurocores_flow.verify import harness, testbench
from neurocores_flow.verify.learning import Learning
from neurocores_flow.verify.verdict import Verdict, judge
from neurocores_tb.catalogue import toplevel_of
from neurocores_tb.shell.batch import Batch

HARNESS = "verilator"  # the simulator that needs no cocotb
MADE_UP_ROWS = 64


def _made_up_targets(estimator: LearningRegressor[Any], rows: int) -> Reals:
    """Return seeded random targets, from the middle eighth of each output's range."""
    scale, reach = estimator.output_scale_, estimator.output_format.max // 8
    codes = np.random.default_rng(0).integers(-reach, reach, (rows, *np.shape(scale)))
    return np.asarray(codes * scale + estimator.output_offset_)


@dataclass(frozen=True)
class Verification:
    estimator: CoreEstimator[Any]
    rows: Rows
    simulator: str = HARNESS
    learn: bool = False
    rtl_dir: Path = RTL_DIR

    def __post_init__(self) -> None:
        self.request(Path())  # refuses a simulator that cannot run this core
        if self.learn and not hasattr(self.estimator, "partial_fit"):
            raise InputError(
                f"{toplevel_of(self.estimator.model_).name} does not learn on the chip"
            )
        is_supervised = isinstance(self.estimator, CoreClassifier | LearningRegressor)
        if self.learn and is_supervised and self.rows.target is None and not self.makes_up_targets:
            raise InputError("--learn needs the target column, and the table has none")

    def request(self, build_dir: Path) -> Request:
        return Request(
            toplevel=replace(toplevel_of(self.estimator.model_), rtl_dir=self.rtl_dir),
            simulator=self.simulator,
            build=self.estimator.build(),
            build_dir=build_dir,
        )

    @property
    def makes_up_targets(self) -> bool:
        """Return whether the model learns several outputs, for which a table has no targets."""
        several = np.size(getattr(self.estimator, "output_scale_", 0)) > 1
        return self.learn and several and self.rows.target is None

    def saturated_targets(self) -> int | None:
        """Count the targets beyond the range of a regressor's outputs, if it is to learn them."""
        if not (self.learn and isinstance(self.estimator, LearningRegressor)):
            return None
        target = self.rows.target
        return 0 if target is None else self.estimator.count_out_of_range(target)

    def _training_labels(self) -> Ints | None:
        """Return what the samples carry to learn from: class indices, or the codes of targets."""
        if not isinstance(self.estimator, LearningRegressor):
            return self.labels
        target = self.rows.target
        if target is None:
            target = _made_up_targets(self.estimator, len(self.rows.lines))
        return self.estimator.target_codes(target)

    @cached_property
    def labels(self) -> Ints | None:
        """Return each row's class as an index; NO_LABEL for a label that the model lacks."""
        if self.rows.target is None or not isinstance(self.estimator, CoreClassifier):
            return None
        known = {label: index for index, label in enumerate(self.estimator.classes_.tolist())}
        return np.array([known.get(label, NO_LABEL) for label in self.rows.target.tolist()])

    @property
    def is_unknown(self) -> NDArray[np.bool_]:
        """Return, for each row, whether its label is none of the model's classes."""
        if self.labels is None:
            return np.zeros(len(self.rows.lines), dtype=bool)
        return np.asarray(self.labels == NO_LABEL)

    def unknown_labels(self) -> dict[Any, int]:
        """Count the rows of each label that is none of the model's classes."""
        target = self.rows.target
        return {} if target is None else Counter(target[self.is_unknown].tolist())

    def batch(self, first: int = 0, end: int | None = None) -> tuple[Batch, Learning | None]:
        """Return the rows `first:end`, for the model as the rows before them have left it."""
        estimator, labels = self.estimator, self._training_labels() if self.learn else None
        samples = estimator.frames(estimator.scaling_.codes(self.rows.features), labels)
        model = deepcopy(estimator.model_)
        model.learning = self.learn
        batch = Batch(model, estimator.build(), samples[first:end], [])
        if not self.learn:
            return batch, None
        model.answer(samples[:first])
        learning = Learning.of(batch, self.is_unknown[first:end])
        return replace(batch, read_back=learning.addresses), learning

    def run(self, notify: Notify = quiet) -> Verdict:
        batch, learning = self.batch()
        if learning:
            learning.require_learnt()
        verdict = replace(self._stream(batch, notify), learning=learning)
        if learning and not learning.changed_words and verdict.passed:
            return self._with_made_up_rows(verdict, notify)
        return verdict

    def _with_made_up_rows(self, verdict: Verdict, notify: Notify) -> Verdict:
        """Add a run on synthetic rows that change the model, to expose a core that cannot learn."""
        features, target = made_up_rows(self.estimator.scaling_, MADE_UP_ROWS), None
        if isinstance(self.estimator, CoreClassifier):
            target = np.resize(self.estimator.classes_, MADE_UP_ROWS)
        elif isinstance(self.estimator, LearningRegressor):
            target = _made_up_targets(self.estimator, MADE_UP_ROWS)
        job = replace(self, rows=Rows(features, target, np.arange(MADE_UP_ROWS), None, None))
        batch, learning = job.batch()
        if not (learning and learning.changed_words):
            raise InputError(
                "nothing is learnt, so --learn has nothing to check: "
                "neither these rows nor made-up ones change the model"
            )
        failure = job._stream(batch, notify).failure
        return replace(verdict, made_up=learning, fault=failure and f"on made-up rows: {failure}")

    def _stream(self, batch: Batch, notify: Notify) -> Verdict:
        if self.simulator == HARNESS:
            streamed = harness.stream(batch, self.rtl_dir, cache_folder() / "build", notify)
        else:
            with tempfile.TemporaryDirectory() as name:
                streamed, _ = testbench.stream(batch, self.request(Path(name)), Path(name), notify)
        return judge(self.estimator, batch, streamed, self.rows.target)

    def waves(self, row: int, notify: Notify = quiet) -> tuple[Verdict, Outcome]:
        """Run one row, counted from 0, and the one before it. Return the diagnosed run too."""
        first = max(row - 1, 0)
        batch, learning = self.batch(first, row + 1)
        request = replace(self.request(Path("build").absolute()), waves=True)
        with tempfile.TemporaryDirectory() as name:
            streamed, outcome = testbench.stream(batch, request, Path(name), notify)
            outcome = _by_row(diagnose(outcome, notify), first)
        verdict = judge(self.estimator, batch, streamed, None)
        mismatches = [replace(each, row=each.row + first) for each in verdict.mismatches]
        return replace(verdict, mismatches=mismatches, learning=learning), outcome


def _by_row(outcome: Outcome, first: int) -> Outcome:
    """Name each sample of a diagnosis by its row of the table. `first` is sample 0's, from 0."""

    def renamed(line: str) -> str:
        return re.sub(r": sample (\d+),", lambda at: f": row {first + int(at[1]) + 1},", line)

    checks = (replace(each, stages=tuple(map(renamed, each.stages))) for each in outcome.checks)
    return replace(outcome, checks=tuple(checks))
