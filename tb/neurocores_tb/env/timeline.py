# SPDX-License-Identifier: Apache-2.0
"""What a run with waves records beside its trace, so that the two can be compared afterwards."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from neurocores_tb.env.probes import LabelledValue

TIMELINE_FILE = "timeline.pickle"


@dataclass(frozen=True)
class TestBegan:
    cycle: int
    name: str


@dataclass(frozen=True)
class SampleTaken:
    cycle: int  # of its first beat
    stages: dict[str, list[LabelledValue]]  # of the probes whose values the bench knows
    result: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class ResultChecked:
    cycle: int  # of its last beat


@dataclass(frozen=True)
class ResetDriven:
    cycle: int  # the last before the design sees it


@dataclass(frozen=True)
class StageFailed:
    time: int  # in ns
    stage: str
    message: str


Event = TestBegan | SampleTaken | ResultChecked | ResetDriven | StageFailed


def record(event: Event) -> None:
    """Append an event at once, as the simulator may be ended at any time."""
    with Path(TIMELINE_FILE).open("ab") as file:
        pickle.dump(event, file)


def read_timeline(folder: Path) -> Iterator[Event]:
    """Yield the events that the run in this folder recorded, in order."""
    path = folder / TIMELINE_FILE
    if path.exists():
        with path.open("rb") as file:
            while file.peek():
                yield pickle.load(file)
