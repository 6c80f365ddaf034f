# SPDX-License-Identifier: Apache-2.0
"""Runs the RTL to measure it. The figures count only if its results match the integer model."""

from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from neurocores.build import CoreBuild
from neurocores.errors import CheckError
from neurocores.estimator import CoreEstimator
from neurocores.rtl import RTL_DIR
from neurocores_flow.sim.builds import Notify
from neurocores_flow.tools import cache_folder
from neurocores_flow.verify import harness
from neurocores_flow.verify.verdict import Verdict, judge
from neurocores_tb.catalogue import toplevel_of
from neurocores_tb.shell.batch import Batch, Streamed


class RtlError(CheckError):
    """The RTL did not do what its integer model does, so its figures mean nothing."""


def checked_rows(
    estimator: CoreEstimator[Any],
    build: CoreBuild,
    X: ArrayLike,
    notify: Notify,
    rtl_dir: Path = RTL_DIR,
) -> Verdict:
    batch = Batch(estimator.model_, build, estimator.samples(X), [])
    return checked_stream(estimator, batch, notify, rtl_dir)


def checked_stream(
    estimator: CoreEstimator[Any], batch: Batch, notify: Notify, rtl_dir: Path = RTL_DIR
) -> Verdict:
    streamed = harness.stream(batch, rtl_dir, cache_folder() / "build", notify)
    return checked(estimator, batch, streamed)


def checked(estimator: CoreEstimator[Any], batch: Batch, streamed: Streamed) -> Verdict:
    verdict = judge(estimator, batch, streamed, None)
    if not verdict.passed:
        raise RtlError(f"{toplevel_of(batch.model).name}: {verdict.failure}")
    return verdict
