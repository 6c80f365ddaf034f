# SPDX-License-Identifier: Apache-2.0
"""Runs a tool so that neither a hang nor an interruption leaves it behind."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

_POLL_SECONDS = 0.5


def exit_on_termination() -> None:
    """Treat SIGTERM and SIGHUP as interrupts, so that `run_logged` stops its tool on them too."""
    for each in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.default_int_handler)


def run_logged(
    command: Sequence[str],
    *,
    folder: Path,
    environment: Mapping[str, str],
    log: Path,
    timeout: float,
    progress: Callable[[], object] = lambda: None,
) -> int | None:
    """Run a tool. Return its exit status, or None if `progress` stalled for `timeout` seconds."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            process_group=0,
        )
    try:
        seen, deadline = progress(), time.monotonic() + timeout
        while time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(_POLL_SECONDS)
            if (latest := progress()) != seen:
                seen, deadline = latest, time.monotonic() + timeout
        return None
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def log_tail(log: Path, lines: int = 12) -> str:
    tail = log.read_text(errors="replace").strip().splitlines()[-lines:]
    return "\n  ".join([f"{log} ends with:", *tail])


def cpu_count() -> int:
    """Return the number of CPUs available to this process."""
    return len(os.sched_getaffinity(0))
