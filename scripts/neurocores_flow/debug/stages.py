# SPDX-License-Identifier: Apache-2.0
"""Compares each probe's values in a trace with those of the golden model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from neurocores.fixed import Ints
from neurocores_flow.debug.timeline import Burst, Sample, divide
from neurocores_flow.debug.trace import Bits, Signal, Trace
from neurocores_flow.sim.request import Request
from neurocores_tb.env import Bench, Probe, Toplevel
from neurocores_tb.env.clock import PERIOD_NS
from neurocores_tb.env.probes import LabelledValue
from neurocores_tb.env.timeline import read_timeline


@dataclass(frozen=True)
class Reading:
    """One value that the model expects of a probe, and what the design showed."""

    probe: Probe
    test: str
    sample: Sample
    label: str
    lane: int
    expected: int | None
    time: int | None  # the edge at which the value appeared, in ns; None if it never did
    actual: Bits | None

    @property
    def round(self) -> str:
        """The start of the label, which names the round if the probe is in a loop."""
        return self.label.partition(",")[0]

    @property
    def differs(self) -> bool:
        return self.time is not None and self.expected not in (None, self.actual)


class Comparison:
    """The probes of one run with waves, in pipeline order, and all their readings."""

    def __init__(self, request: Request, trace: Path) -> None:
        self.toplevel, self.build = request.toplevel, request.build
        self.trace = Trace(trace, self.toplevel.clock)
        self.timeline = divide(read_timeline(trace.parent))
        self._outputs = _output_probes(self.toplevel)
        declared = [*self.toplevel.probes_of(self.build), *self._outputs]
        signals = {
            each: [each.signal, *(_bit_select(path)[0] for path, _ in each.conditions)]
            for each in declared
        }
        self.missing = [
            path for paths in signals.values() for path in paths if not self.trace.find(path)
        ]
        self.probes = [each for each in declared if not set(signals[each]) & set(self.missing)]

    @cached_property
    def readings(self) -> dict[Probe, list[Reading]]:
        return {probe: list(self._read(probe)) for probe in self.probes}

    def first_difference(self, test: str) -> Reading | None:
        """Return the earliest wrong value. Of two at one time, the earlier stage's."""
        wrong = (each for each in self._of(test) if each.differs)
        return min(wrong, key=lambda each: each.time or 0, default=None)

    def last_progress(self, test: str) -> Reading | None:
        """Return the latest value shown. Of two at one time, the later stage's."""
        shown = [each for each in self._of(test) if each.time is not None]
        return max(reversed(shown), key=lambda each: each.time or 0, default=None)

    def first_overdue(self, test: str) -> Reading | None:
        """Return the first value, in pipeline order, that the oldest unanswered sample lacks."""
        bursts = [each for each in self.timeline.bursts if each.test == test]
        waiting = [each for each in bursts[-1].samples if each.answered is None] if bursts else []
        own = [each for each in self._of(test) if waiting and each.sample is waiting[0]]
        rounds = list(dict.fromkeys(each.round for each in own if each.probe.in_loop))
        overdue = [each for each in own if each.time is None]
        if not overdue or not overdue[0].probe.in_loop:
            return overdue[0] if overdue else None
        looping = (each for each in overdue if each.probe.in_loop)
        return min(looping, key=lambda each: rounds.index(each.round))

    def first_skipped(self, test: str) -> Reading | None:
        """Return the first value, in pipeline order, that a sample was answered without."""
        skipped = (each for each in self._of(test) if each.time is None and each.sample.answered)
        return min(skipped, key=lambda each: each.sample.number, default=None)

    def first_unknown(self, time: int) -> Probe | None:
        """Return the probe whose `valid` was first X or Z, from the last reset to `time` in ns."""
        edges = self.trace.edges
        times = np.append(edges[edges <= time], time + 1)
        clocking = self.toplevel.clocking
        resets = self.trace.signal(clocking.reset).before(times) == clocking.reset_level
        times = times[np.flatnonzero(resets).max(initial=-1) + 1 :]
        since: dict[Probe, int] = {}
        for probe in self.probes:
            unknown, low = np.zeros((2, len(times)), bool)
            for path, level in probe.conditions:
                bits = self._condition(path).before(times)
                unknown |= (bits != 0) & (bits != 1)
                low |= bits == 1 - level
            if (unknown & ~low).any():
                since[probe] = int((unknown & ~low).argmax())
        return min(since, key=since.__getitem__, default=None)

    def valid_edges(self, probe: Probe) -> Ints:
        """Return the index of each clock edge that samples a value of the probe."""
        edges = self.trace.edges
        valid = np.ones(len(edges), bool)
        for path, level in probe.conditions:
            valid &= self._condition(path).before(edges) == level
        at = np.flatnonzero(valid) + probe.delay
        return at[(at > 0) & (at < len(edges))]

    def _condition(self, path: str) -> Signal:
        vector, bit = _bit_select(path)
        signal = self.trace.signal(vector)
        if bit is None:
            return signal
        bits = np.array([lane_of(each, bit, 1) for each in signal.values], dtype=object)
        return Signal(1, signal.times, bits)

    def _of(self, test: str) -> Iterator[Reading]:
        return (each for some in self.readings.values() for each in some if each.test == test)

    def _read(self, probe: Probe) -> Iterator[Reading]:
        edges, at = self.trace.edges, self.valid_edges(probe)
        signal, cycles = self.trace.signal(probe.signal), edges[at] // PERIOD_NS
        words, times = signal.before(edges[at]), edges[at - 1].tolist()
        for burst in self.timeline.bursts:
            # A value that was under way at a reset may appear after the next burst has begun.
            first, end = np.searchsorted(cycles, [burst.start + max(probe.delay, 0), burst.end])
            for count, (sample, (label, value)) in enumerate(self._expected(probe, burst)):
                step, lane = divmod(count, probe.lanes)
                time = actual = None
                if first + step < end:
                    bits = lane_of(words[first + step], lane, signal.width // probe.lanes)
                    time, actual = times[first + step], _decoded(bits, probe, signal.width)
                yield Reading(probe, burst.test, sample, label, lane, value, time, actual)

    def _expected(self, probe: Probe, burst: Burst) -> Iterator[tuple[Sample, LabelledValue]]:
        for sample in burst.samples:
            if probe in self._outputs:
                field = self._outputs.index(probe)
                values = [
                    (f"beat {at}", each[field]) for at, each in enumerate(sample.taken.result)
                ]
                yield from ((sample, each) for each in values)
            elif probe.name not in sample.taken.stages:
                return  # how many values this sample shows is unknown, so the rest is too
            else:
                yield from ((sample, each) for each in sample.taken.stages[probe.name])


def _bit_select(path: str) -> tuple[str, int | None]:
    """Split `name[3]` into the vector's path and the bit. Any other path has no bit."""
    match = re.fullmatch(r"(.*)\[(\d+)\]", path)
    return (match[1], int(match[2])) if match else (path, None)


def lane_of(word: Bits, lane: int, width: int) -> Bits:
    """Return one lane of a signal's value. An X in another lane does not affect it."""
    if isinstance(word, int):
        return (word >> (lane * width)) & ((1 << width) - 1)
    bits = word[::-1][lane * width : (lane + 1) * width][::-1] or "x"
    return int(bits, 2) if set(bits) <= {"0", "1"} else bits


def _decoded(bits: Bits, probe: Probe, signal_width: int) -> Bits:
    width = signal_width // probe.lanes
    negative = isinstance(bits, int) and probe.signed and bits >> (width - 1)
    return int(bits) - (1 << width) if negative else bits


def _output_probes(toplevel: Toplevel) -> list[Probe]:
    """Every design's last stage is its output stream, unless its results interleave there."""
    if toplevel.bench.collect is not Bench.collect:
        return []
    sink, top = toplevel.bench.sink, toplevel.top_file
    valid = f"{sink.prefix}{sink.valid} & {sink.prefix}{sink.ready}"
    return [
        Probe(sink.prefix + each, sink.prefix + each, valid, top, each in sink.signed)
        for each in sink.fields
    ]
