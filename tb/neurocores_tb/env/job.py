# SPDX-License-Identifier: Apache-2.0
"""What the runner and a simulation tell each other, through files in the folder where it runs."""

import json
import pickle
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle

from neurocores.build import Build
from neurocores_tb.env.clock import Clocking

JOB_FILE = "job.pickle"
COVERAGE_FILE = "coverage.json"
HEARTBEAT_FILE = "heartbeat"  # touched while simulation time advances
STARTS_FILE = "starts.jsonl"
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


@dataclass(frozen=True)
class Start:
    """When a test began, so that an error in the log can be laid to the test that was running."""

    test: str
    time: int  # in fs
    step: int  # the simulator's precision, in fs

    def save(self) -> None:
        with Path(STARTS_FILE).open("a") as file:
            print(json.dumps(astuple(self)), file=file)


def read_starts(folder: Path) -> list[Start]:
    path = folder / STARTS_FILE
    lines = path.read_text().splitlines() if path.exists() else []
    return [Start(*json.loads(line)) for line in lines]
