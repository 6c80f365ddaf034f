"""What an experiment is given: a way to tell its progress, and the RTL."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from neurocores.build import CoreBuild
from neurocores.estimator import CoreEstimator
from neurocores.rtl import RTL_DIR
from neurocores_flow.builds import Notify
from neurocores_flow.tools import cache_folder
from neurocores_flow.verify import harness
from neurocores_flow.verify.verdict import Verdict, judge
from neurocores_tb.catalogue import toplevel_of
from neurocores_tb.env.batch import Batch

SEED = 0


class RtlError(Exception):
    """The RTL did not do what its integer model does, so its figures mean nothing."""


@dataclass(frozen=True)
class Lab:
    notify: Notify = lambda doing: None
    rtl_dir: Path = RTL_DIR

    def stream(self, estimator: CoreEstimator[Any], build: CoreBuild, X: ArrayLike) -> Verdict:
        """Rows through the C++ harness. Only a verdict that has passed is returned."""
        batch = Batch(estimator.model_, build, estimator.samples(X), [])
        streamed = harness.stream(batch, self.rtl_dir, cache_folder() / "build", self.notify)
        verdict = judge(estimator, batch, streamed, None)
        if not verdict.passed:
            reason = verdict.fault or verdict.mismatches[0].difference
            raise RtlError(f"{toplevel_of(estimator.model_).name}: {reason}")
        return verdict
