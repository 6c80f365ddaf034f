# SPDX-License-Identifier: Apache-2.0
"""Bounds the builds in the user's cache, without removing one that any process is using."""

import fcntl
import functools
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from filelock import FileLock

MAX_BYTES = 1 << 30

_CLAIMS = 256  # open files in one process; far more builds than it works on at once


@functools.lru_cache(_CLAIMS)
def claim(folder: Path) -> TextIO:
    """Keep a build from removal while the returned file is open. Make room if the build is new.

    The cache of this function holds the file open, and the end of the process closes it.
    """
    with FileLock(folder.parent.with_suffix(".lock")):
        folder.parent.mkdir(exist_ok=True)
        used = _used(folder).open("a")
        fcntl.flock(used, fcntl.LOCK_SH)
        _used(folder).touch()
        if not folder.exists():
            _trim(folder.parent)
    return used


def _used(folder: Path) -> Path:
    """Return the file that a build's users lock. Its date is that of the last use."""
    return folder.with_suffix(".used")


def _trim(parent: Path) -> None:
    """Remove the least recently used builds until the rest fit."""
    trash = parent.with_suffix(".trash")
    shutil.rmtree(trash, ignore_errors=True)
    sizes = {each: _size(each) for each in parent.iterdir() if each.is_dir()}
    excess = sum(sizes.values()) - MAX_BYTES
    for folder in sorted(sizes, key=_last_use):
        if excess <= 0:
            return
        with _used(folder).open("a") as used, suppress(BlockingIOError):
            fcntl.flock(used, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # It is renamed first, since half of a build could pass for a whole one.
            shutil.rmtree(folder.rename(trash))
            folder.with_suffix(".lock").unlink(missing_ok=True)
            _used(folder).unlink()
            excess -= sizes[folder]


def _last_use(folder: Path) -> float:
    return (_used(folder) if _used(folder).exists() else folder).stat().st_mtime


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # a build may be running there
                total += Path(parent, name).lstat().st_size
    return total
