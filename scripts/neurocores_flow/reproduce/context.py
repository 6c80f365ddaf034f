# SPDX-License-Identifier: Apache-2.0
"""What an experiment is given: a progress callback, and a way to run the RTL."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from neurocores.build import CoreBuild
from neurocores.estimator import CoreEstimator
from neurocores.rtl import RTL_DIR
from neurocores_flow.sim.builds import Notify, quiet
from neurocores_flow.verify.checked import checked_rows
from neurocores_flow.verify.verdict import Verdict

SEED = 0


@dataclass(frozen=True)
class ExperimentContext:
    notify: Notify = quiet
    rtl_dir: Path = RTL_DIR
    files: tuple[Path, ...] = ()  # none, or one for each name in the experiments' `FILES`

    def stream(self, estimator: CoreEstimator[Any], build: CoreBuild, X: ArrayLike) -> Verdict:
        """Run rows through the C++ harness. Raise `RtlError` if the RTL differs from the model."""
        return checked_rows(estimator, build, X, self.notify, self.rtl_dir)
