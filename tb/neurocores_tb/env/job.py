# SPDX-License-Identifier: Apache-2.0
"""What the runner tells a simulation, through files in the folder where it runs."""

import pickle
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle

from neurocores.build import Build
from neurocores_tb.env.clock import Clocking

JOB_FILE = "job.pickle"
COVERAGE_FILE = "coverage.json"
HEARTBEAT_FILE = "heartbeat"  # touched while simulation time advances
INIT_PREFIX = "init_"


@dataclass(frozen=True)
class Job:
    bench: type[Any]
    env: type[Any]
    clocking: Clocking
    build: Build
    tests: tuple[type[Any], ...]
    seed: int
    vectors: Path | None
    waves: bool  # whether to record the timeline

    def save(self, folder: Path) -> None:
        (folder / JOB_FILE).write_bytes(cloudpickle.dumps(self))


@cache
def current_job() -> Job:
    job: Job = pickle.loads(Path(JOB_FILE).read_bytes())
    return job
