"""What the runner tells a simulation, through files in the folder where it runs."""

import pickle
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from neurocores.build import Build

JOB_FILE = "job.pickle"
COVERAGE_FILE = "coverage.json"
HEARTBEAT_FILE = "heartbeat"  # touched while simulation time advances
INIT_PREFIX = "init_"


@dataclass(frozen=True)
class Job:
    bench: type[Any]
    build: Build
    tests: tuple[type[Any], ...]
    seed: int
    vectors: Path | None

    def save(self, folder: Path) -> None:
        (folder / JOB_FILE).write_bytes(pickle.dumps(self))


@cache
def current_job() -> Job:
    job: Job = pickle.loads(Path(JOB_FILE).read_bytes())
    return job
