"""What an experiment is given: a way to tell its progress, and the RTL."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from neurocores.build import CoreBuild
from neurocores.estimator import CoreEstimator
from neurocores.rtl import RTL_DIR
from neurocores_flow.builds import Notify
from neurocores_flow.verify.checked import checked_stream
from neurocores_flow.verify.verdict import Verdict
from neurocores_tb.env.batch import Batch

SEED = 0


@dataclass(frozen=True)
class Lab:
    notify: Notify = lambda doing: None
    rtl_dir: Path = RTL_DIR

    def stream(self, estimator: CoreEstimator[Any], build: CoreBuild, X: ArrayLike) -> Verdict:
        """Rows through the C++ harness. Only a verdict that has passed is returned."""
        batch = Batch(estimator.model_, build, estimator.samples(X), [])
        return checked_stream(estimator, batch, self.notify, self.rtl_dir)
