"""From a fitted estimator and rows to a verdict."""

import tempfile
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from neurocores.errors import InputError
from neurocores.estimator import CoreClassifier, CoreEstimator
from neurocores.frames import NO_LABEL
from neurocores.rtl import RTL_DIR
from neurocores_flow.builds import Notify, quiet
from neurocores_flow.data import Rows
from neurocores_flow.request import Request
from neurocores_flow.tools import cache_folder
from neurocores_flow.verify import harness, testbench
from neurocores_flow.verify.verdict import Verdict, judge
from neurocores_flow.waves import write_save_file
from neurocores_tb.catalogue import toplevel_of
from neurocores_tb.env.batch import Batch

HARNESS = "verilator"  # the simulator that needs no cocotb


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
        if self.learn and isinstance(self.estimator, CoreClassifier) and self.rows.target is None:
            raise InputError("--learn needs the target column, and the table has none")

    def request(self, build_dir: Path) -> Request:
        return Request(
            toplevel=toplevel_of(self.estimator.model_),
            simulator=self.simulator,
            build=self.estimator.build(),
            rtl_dir=self.rtl_dir,
            build_dir=build_dir,
        )

    def batch(self) -> Batch:
        """A class that the model does not have is no lesson."""
        estimator, labels = self.estimator, None
        if self.learn and self.rows.target is not None:
            known = {label: index for index, label in enumerate(estimator.classes_.tolist())}
            labels = np.array([known.get(label, NO_LABEL) for label in self.rows.target.tolist()])
        samples = estimator.frames(estimator.scaling_.codes(self.rows.features), labels)
        model, build = deepcopy(estimator.model_), estimator.build()
        model.learning = self.learn
        if not self.learn:
            return Batch(model, build, samples, [])
        learnt = deepcopy(model)  # it may come to hold more than it does now
        learnt.answer(samples)
        return Batch(model, build, samples, list(learnt.image(build)))

    def run(self, notify: Notify = quiet) -> Verdict:
        batch = self.batch()
        if self.simulator == HARNESS:
            streamed = harness.stream(batch, self.rtl_dir, cache_folder() / "build", notify)
        else:
            with tempfile.TemporaryDirectory() as name:
                streamed, _ = testbench.stream(batch, self.request(Path(name)), Path(name), notify)
        return judge(self.estimator, batch, streamed, self.rows.target)

    def waves(self, row: int, notify: Notify = quiet) -> tuple[Verdict, Path | None]:
        """Of one row, counted from 0, and the one before it. Returns GTKWave's save file too."""
        batch, first = self.batch(), max(row - 1, 0)
        if self.learn:
            batch.model.answer(batch.samples[:first])
        batch = replace(batch, samples=batch.samples[first : row + 1], read_back=[])
        request = replace(self.request(Path("build").absolute()), waves=True)
        with tempfile.TemporaryDirectory() as name:
            streamed, outcome = testbench.stream(batch, request, Path(name), notify)
            save_file = write_save_file(outcome) if outcome.trace else None
        verdict = judge(self.estimator, batch, streamed, None)
        mismatches = [replace(each, row=each.row + first) for each in verdict.mismatches]
        return replace(verdict, mismatches=mismatches), save_file
