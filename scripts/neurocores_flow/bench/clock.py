# SPDX-License-Identifier: Apache-2.0
"""Timing by CPU time, which other work on the machine disturbs far less than wall time."""

import platform
import re
import resource
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")

TRIAL_SECONDS = 0.2
_TRIALS = 3


@cache
def processor() -> str:
    name = re.search(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return name[1] if name else platform.machine()


def cpu_seconds() -> float:
    """Return the CPU time of this process and of its finished children."""
    programs = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + programs.ru_utime + programs.ru_stime


def calls_per_second(function: Callable[[T], object], arguments: Sequence[T]) -> float:
    """Return the best rate of a few trials, on one CPU."""
    with threadpool_limits(1):
        return max(_trial(function, arguments) for _ in range(_TRIALS))


def _trial(function: Callable[[T], object], arguments: Sequence[T]) -> float:
    """Time calls in growing batches, since reading the clock takes as long as a short call."""
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < TRIAL_SECONDS:
        more = calls // 2 + 1
        for call in range(calls, calls + more):
            function(arguments[call % len(arguments)])
        calls += more
    return calls / spent
