# SPDX-License-Identifier: Apache-2.0
"""Shows a simulation on the terminal while it runs."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

_CHUNK = 65536  # bytes


@dataclass
class LogEcho:
    """Copies a growing log to standard error."""

    log: Path
    shown: int = 0  # bytes

    def show_new(self) -> None:
        with self.log.open("rb") as file:
            file.seek(self.shown)
            new = file.read()
        self.shown += len(new)
        _show(new)


def run_on_terminal(
    command: Sequence[str], *, folder: Path, environment: Mapping[str, str], log: Path
) -> int:
    """Run a simulator that may read the keyboard, for as long as it takes. It is still logged."""
    with (
        log.open("ab") as file,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process,
    ):
        assert process.stdout is not None
        try:
            while output := os.read(process.stdout.fileno(), _CHUNK):
                file.write(output)
                _show(output)
            return process.wait()
        finally:
            process.kill()


def _show(output: bytes) -> None:
    sys.stderr.buffer.write(output)
    sys.stderr.flush()
