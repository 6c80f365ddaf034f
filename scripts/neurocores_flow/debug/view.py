# SPDX-License-Identifier: Apache-2.0
"""Writes the waveform that GTKWave opens: the simulator's trace, with the model's values added."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from vcd import VCDWriter

from neurocores_flow.debug.stages import Comparison, Reading, lane_of
from neurocores_flow.debug.timeline import NEVER, Timeline
from neurocores_flow.debug.trace import Bits, Signal
from neurocores_tb.env import Probe
from neurocores_tb.env.clock import PERIOD_NS

TESTBENCH_SCOPE = "testbench"

_MAX_CHANGES = 1_000_000  # of a trace that is copied whole
_MAX_BYTES = 10_000_000  # a larger file surely has more, and is slow to count
_CYCLES_KEPT = 500  # of a longer one, to each side of the marker

Changes = Iterable[tuple[int, Any]]


def probe_scope(probe: Probe, lane: int) -> str:
    """Return the scope that holds `actual`, `expected`, `differs` and `what` for one lane."""
    name = re.sub(r"\W", "_", probe.name)
    return f"{TESTBENCH_SCOPE}.{name}" + (f".lane{lane}" if probe.lanes > 1 else "")


def is_long(comparison: Comparison) -> bool:
    """Return whether the view has only the listed signals in full."""
    if comparison.trace.path.stat().st_size > _MAX_BYTES:
        return True
    distinct = {str(each.signal_id): each for each in comparison.trace.variables.values()}
    return sum(len(each.signal) for each in distinct.values()) > _MAX_CHANGES


def write_view(comparison: Comparison, path: Path, listed: set[str], marker: int | None) -> None:
    """Write a VCD file. Of a long trace, signals not in `listed` are kept only round `marker`."""
    trace, top = comparison.trace, comparison.toplevel.name
    streams: list[Iterator[tuple[int, int, Any]]] = []
    variables: list[Any] = []
    with path.open("w") as file, VCDWriter(file, "1 ns", date="", check_values=False) as writer:

        def add(full_name: str, width: int | None, changes: Changes, idle: str = "z") -> Any:
            scope, _, name = full_name.rpartition(".")
            if width is None:
                variable = writer.register_var(scope, name, "string", init="-")
            else:
                variable = writer.register_var(scope, _with_range(name, width), "wire", width, idle)
            streams.append(_tagged(changes, len(variables)))
            variables.append(variable)
            return variable

        long, copied = is_long(comparison), dict[str, Any]()
        for full_name, width, changes in _testbench_rows(comparison, long=long):
            add(full_name, width, changes)
        for name in sorted(trace.variables, key=lambda each: each not in listed):
            key, width = str(trace.variables[name].signal_id), trace.variables[name].bitwidth
            if (literals := trace.literals(name)) and (name in listed or not long):
                named = [(at, literals.get(code, "-")) for at, code in _changes(trace.signal(name))]
                add(f"{top}.{name}", None, named)
            elif key in copied:
                scope, _, leaf = f"{top}.{name}".rpartition(".")
                writer.register_alias(scope, _with_range(leaf, width), copied[key])
            elif name in listed or not long:
                copied[key] = add(f"{top}.{name}", width, _changes(trace.signal(name)))
            elif marker is not None:
                copied[key] = add(f"{top}.{name}", width, _near(trace.signal(name), marker))
        for time, index, value in heapq.merge(*streams, key=lambda change: change[:2]):
            writer.change(variables[index], time, value)


def _with_range(name: str, width: int) -> str:
    return f"{name} [{width - 1}:0]" if width > 1 else name


def _tagged(changes: Changes, index: int) -> Iterator[tuple[int, int, Any]]:
    return ((time, index, value) for time, value in changes)


def _four_state(bits: Bits) -> Bits:
    """VCD has no U, W or don't care of VHDL."""
    return bits if isinstance(bits, int) else re.sub(r"[^01z]", "x", bits.lower())


def _changes(signal: Signal) -> Changes:
    return zip(signal.times.tolist(), map(_four_state, signal.values), strict=True)


def _near(signal: Signal, marker: int) -> Changes:
    start, end = max(marker - _CYCLES_KEPT * PERIOD_NS, 0), marker + _CYCLES_KEPT * PERIOD_NS
    first, last = np.searchsorted(signal.times, [start, end], side="right")
    kept = slice(max(first - 1, 0), last)
    near = Signal(signal.width, np.maximum(signal.times[kept], start), signal.values[kept].copy())
    return [*_changes(near), *([(end + 1, "z")] if last < len(signal.times) else [])]


def _testbench_rows(
    comparison: Comparison, *, long: bool
) -> Iterator[tuple[str, int | None, Changes]]:
    """Yield the name, the width or None for text, and the changes of each added row."""
    timeline = comparison.timeline
    tests = [(each.cycle * PERIOD_NS, each.name) for each in timeline.tests]
    yield f"{TESTBENCH_SCOPE}.test", None, tests
    samples = [sample for burst in timeline.bursts for sample in burst.samples]
    entering = [(each.taken.cycle * PERIOD_NS, each.number) for each in samples]
    yield f"{TESTBENCH_SCOPE}.sample_entering", 32, entering
    yield f"{TESTBENCH_SCOPE}.sample", 32, _oldest_samples(timeline)
    for probe, readings in comparison.readings.items():
        signal = comparison.trace.signal(probe.signal)
        width = signal.width // probe.lanes
        if long and not readings:  # it has nothing to be compared with, so it is left blank
            signal = Signal(signal.width, signal.times[:0], signal.values[:0])
        for lane in range(probe.lanes):
            scope = probe_scope(probe, lane)
            shown = [each for each in readings if each.lane == lane and each.time is not None]
            words = np.array([lane_of(each, lane, width) for each in signal.values], dtype=object)
            yield f"{scope}.actual", width, _changes(Signal(width, signal.times, words))
            codes = ["z" if each.expected is None else each.expected % 2**width for each in shown]
            yield f"{scope}.expected", width, _pulses(shown, codes, "z")
            flags = [int(each.differs) for each in shown]
            yield f"{scope}.differs", 1, [(0, 0), *_pulses(shown, flags, 0)]
            labels = [f"sample {each.sample.number}, {each.label}" for each in shown]
            yield f"{scope}.what", None, _pulses(shown, labels, "-")


def _oldest_samples(timeline: Timeline) -> Changes:
    """Yield the number of the sample whose result is due next."""
    for burst in timeline.bursts:
        cycle = burst.start
        for sample in burst.samples:
            yield cycle * PERIOD_NS, sample.number
            if sample.answered is None:
                break
            cycle = sample.answered


def _pulses(readings: Sequence[Reading], values: Sequence[Any], idle: Any) -> Changes:
    """Show each value for the one cycle of its reading."""
    times = [each.time or 0 for each in readings]
    for (time, following), value in zip(pairwise([*times, NEVER]), values, strict=True):
        yield time, value
        if following > time + PERIOD_NS:
            yield time + PERIOD_NS, idle
