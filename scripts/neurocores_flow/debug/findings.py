# SPDX-License-Identifier: Apache-2.0
"""Says in words where a failed test first went wrong."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext

from neurocores_flow.debug.stages import Comparison, Reading
from neurocores_flow.debug.trace import Bits

_UNKNOWN = re.compile(r"at (\d+) ns: X or Z on")


@dataclass(frozen=True)
class Finding:
    lines: Sequence[str]
    focus: Reading | None  # where the waveform should open


def find(comparison: Comparison, test: str, failure: str = "") -> Finding:
    """Name the test's first wrong stage, and after a time-out the stage that last made progress."""

    toplevel = comparison.toplevel

    def place(name: str, file: str) -> str:
        return f"{name} ({os.path.relpath(toplevel.rtl_dir / file, toplevel.rtl_dir.parent)})"

    def stage(reading: Reading) -> str:
        when = "" if reading.time is None else f" at {reading.time} ns"
        value = f"sample {reading.sample.number}, {reading.label}"
        return f"{place(reading.probe.name, reading.probe.file)}{when}: {value}"

    wrong, focus, hangs = None, comparison.first_difference(test), "time-out" in failure
    failed = comparison.timeline.failures.get(test)
    if focus:
        codes = (_real(each, focus.probe.frac) for each in (focus.expected, focus.actual))
        wrong = "{}, expected {}, got {}".format(stage(focus), *codes)
    elif skipped := comparison.first_skipped(test):
        wrong = f"{stage(skipped)} never came"
    elif (at := _UNKNOWN.search(failure)) and (unknown := comparison.first_unknown(int(at[1]))):
        wrong = f"{place(unknown.name, unknown.file)}: its valid, {unknown.valid}, is X or Z"
    elif failed and failed.stage in toplevel.stage_files:
        file = toplevel.stage_files[failed.stage]
        wrong = f"{place(failed.stage, file)} at {failed.time} ns: {failed.message}"
    elif hangs and (overdue := comparison.first_overdue(test)):
        wrong = f"{stage(overdue)} never came"
    lines = [f"first wrong stage: {wrong}"] if wrong else []
    if hangs and (progress := comparison.last_progress(test)):
        lines.append(f"last progress: {stage(progress)}")
        focus = focus or progress
    return Finding(lines, focus)


def _real(code: Bits | None, frac: int) -> str:
    """Return a fixed-point value exactly, since two values may differ only in their last bit."""
    if not isinstance(code, int):
        return f"X or Z ({code})"
    with localcontext(prec=200):
        return f"{Decimal(code) / 2**frac:f}"
