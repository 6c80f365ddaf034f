# SPDX-License-Identifier: Apache-2.0
"""Divides a run's timeline into tests, and each test into bursts of samples."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from neurocores_tb.env.timeline import (
    Event,
    ResetDriven,
    ResultChecked,
    SampleTaken,
    StageFailed,
    TestBegan,
)

NEVER = 2**62  # a cycle after the end of any run


@dataclass
class Sample:
    number: int  # within its test, as a failure's message counts
    taken: SampleTaken
    answered: int | None = None  # the cycle of its result's last beat


@dataclass
class Burst:
    """Samples between two moments at which the design was empty.

    Within a burst, a probe's values belong to the samples in order. So a value too many or too
    few, as after a bad frame or a reset, cannot put the next burst out of step.
    """

    test: str
    samples: list[Sample]
    end: int = NEVER  # the first cycle that is not its own

    @property
    def start(self) -> int:
        return self.samples[0].taken.cycle


@dataclass
class Timeline:
    tests: list[TestBegan] = field(default_factory=list)
    bursts: list[Burst] = field(default_factory=list)
    failures: dict[str, StageFailed] = field(default_factory=dict)  # by the name of the test


def divide(events: Iterable[Event]) -> Timeline:
    timeline, pending, answered = Timeline(), list[Sample](), 0
    for event in events:
        burst = timeline.bursts[-1] if timeline.bursts else None
        if burst and burst.end != NEVER:
            burst = None
        match event:
            case TestBegan() | ResetDriven():
                if burst:
                    burst.end = event.cycle + 1
                pending.clear()
                if isinstance(event, TestBegan):
                    timeline.tests.append(event)
                    answered = 0
            case StageFailed():
                timeline.failures.setdefault(timeline.tests[-1].name, event)
            case ResultChecked():
                pending.pop(0).answered = event.cycle
                answered += 1
            case SampleTaken():
                sample = Sample(answered + len(pending), event)
                if burst and (burst.samples[-1].answered or NEVER) >= event.cycle:
                    burst.samples.append(sample)
                else:
                    if burst:
                        burst.end = event.cycle
                    timeline.bursts.append(Burst(timeline.tests[-1].name, [sample]))
                pending.append(sample)
    return timeline
