"""Processor time, which other work on the machine disturbs far less than the time of day."""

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

SPELL_SECONDS = 0.2
_SPELLS = 3


@cache
def processor() -> str:
    name = re.search(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return name[1] if name else platform.machine()


def cpu_seconds() -> float:
    """Of this process, and of the programs that it has run to their end."""
    programs = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + programs.ru_utime + programs.ru_stime


def calls_per_second(function: Callable[[T], object], arguments: Sequence[T]) -> float:
    """On one core, in the best of a few spells."""
    with threadpool_limits(1):
        return max(_spell(function, arguments) for _ in range(_SPELLS))


def _spell(function: Callable[[T], object], arguments: Sequence[T]) -> float:
    """Reading the clock takes as long as a short call, so it is read ever more seldom."""
    start, calls = time.process_time(), 0
    while (spent := time.process_time() - start) < SPELL_SECONDS:
        more = calls // 2 + 1
        for call in range(calls, calls + more):
            function(arguments[call % len(arguments)])
        calls += more
    return calls / spent
