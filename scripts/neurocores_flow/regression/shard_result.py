# SPDX-License-Identifier: Apache-2.0
"""The file that a shard writes: the tests that it had to run, and their results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from neurocores_flow.jobs.fingerprint import hash_folders, project_folders
from neurocores_flow.regression.shards import Shard

COVERAGE_PROPERTY = "coverage"  # under which a test records its `Hits`
RESULTS_DIR = Path("build", "shards")


class Hits(NamedTuple):
    toplevel: str
    counts: Mapping[str, int]  # by the name of the bin


@dataclass(frozen=True)
class CaseResult:
    outcome: Literal["passed", "failed", "skipped"]
    seconds: float
    message: str = ""
    hits: Hits | None = None


@dataclass(frozen=True)
class ShardResult:
    shard: Shard
    sources: str  # their `fingerprint`
    suite: Sequence[str]  # the tests of all shards
    results: Mapping[str, CaseResult]
    status: int  # pytest's, which also tells of faults outside any test


def fingerprint(root: Path) -> str:
    """Hash the RTL and the Python in use, and the tests of the checkout at `root`."""
    return hash_folders([*project_folders(), root / "tests"])
