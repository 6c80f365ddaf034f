# SPDX-License-Identifier: Apache-2.0
"""Runs a step once for each folder of results, however many processes ask for it."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock


def run_once(marker: Path, step: Callable[[], object]) -> bool:
    """Run `step` and create `marker`, unless it exists. Return whether the step ran.

    The marker's folder is locked meanwhile, and should be named with a hash of the step's inputs.
    A step that raises leaves no marker, and so runs again the next time.
    """
    with FileLock(marker.parent.with_suffix(".lock")):
        if marker.exists():
            return False
        marker.parent.mkdir(exist_ok=True)
        step()
        marker.touch()
        return True
