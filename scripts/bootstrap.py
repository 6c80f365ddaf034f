# SPDX-License-Identifier: Apache-2.0
"""Bring .venv up to date with requirements.txt and an editable install of this checkout.

This runs before anything is installed, so it uses the standard library alone. It keeps to the
syntax of Python 3.6, so that an old Python gets as far as saying that it is too old.
"""

import fcntl
import hashlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / "bin" / "python"
LOCK = ROOT / ".venv.lock"
# Absent while the venv is being changed, so a venv without one may be half written.
STAMP = VENV / "neurocores.stamp"

MINIMUM_PYTHON = (3, 11)
# With pip's own defaults, a network that drops packets takes 90 s to be given up on.
PIP_DEFAULTS = {"PIP_RETRIES": "2", "PIP_DEFAULT_TIMEOUT": "10"}
LOG_LINES_SHOWN = 15


class SetupError(Exception):
    """The venv cannot be made. The message says what to change."""


class DownloadError(SetupError):
    """pip could not find a package, and so stopped before it changed anything."""


def location() -> str:
    """The paths written into a venv. One made for other paths runs another checkout's code."""
    return f"{ROOT}\n{VENV_PYTHON.resolve()}\n"


def wanted_stamp() -> str:
    inputs = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    return f"{location()}{hashlib.sha256(inputs).hexdigest()}\n"


def current_stamp() -> str:
    return STAMP.read_text(encoding="utf-8") if VENV_PYTHON.exists() and STAMP.exists() else ""


def check_python() -> None:
    major, minor = sys.version_info[:2]
    if (major, minor) < MINIMUM_PYTHON:
        minimum = ".".join(map(str, MINIMUM_PYTHON))
        raise SetupError(
            f"Python {minimum} or later is needed, and {sys.executable} is {major}.{minor}. "
            f"Name a newer one, as in `make setup PYTHON=python{minimum}`."
        )
    for module in ("venv", "ensurepip"):
        if importlib.util.find_spec(module) is None:
            raise SetupError(
                f"{sys.executable} lacks the {module} module. Install it (Debian and Ubuntu: "
                f"python{major}.{minor}-venv), or name another Python with PYTHON=."
            )


def run(lock: int, *command: str) -> None:
    """Run one step quietly. It inherits the lock, which so outlives us if we alone are killed."""
    step = subprocess.run(
        command,
        cwd=ROOT,
        env={**PIP_DEFAULTS, **os.environ},
        pass_fds=[lock],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if step.returncode == 0:
        return
    _, not_found, rest = step.stdout.rpartition("No matching distribution found for ")
    if not_found:
        raise DownloadError(
            f"pip cannot download {rest.split()[0]}. Connect to the network, or set "
            "PIP_NO_INDEX=1 and PIP_FIND_LINKS to a folder of wheels (see docs/setup.md)."
        )
    log = "\n".join(step.stdout.splitlines()[-LOG_LINES_SHOWN:])
    raise SetupError(f"`{' '.join(command)}` failed:\n{log}")


def update(lock: int) -> None:
    previous = current_stamp()
    reusable = previous.startswith(location())
    if not reusable:
        check_python()
    print("Updating .venv" if reusable else "Setting up .venv (about a minute)", file=sys.stderr)
    if STAMP.exists():
        STAMP.unlink()
    if not reusable:
        # If this very venv is activated, sys.executable is about to be deleted.
        run(lock, str(Path(sys.executable).resolve()), "-m", "venv", "--clear", str(VENV))

    pip = (str(VENV_PYTHON), "-m", "pip", "install", "--disable-pip-version-check")
    try:
        run(lock, *pip, "--requirement", "requirements.txt")
        # The build backend is among the pinned packages, so this step needs no network.
        run(lock, *pip, "--no-build-isolation", "--constraint", "requirements.txt", "--editable=.")
    except DownloadError:
        if reusable:
            # The venv is whole, and without a network it could not be made again.
            STAMP.write_text(location(), encoding="utf-8")
        raise
    STAMP.write_text(wanted_stamp(), encoding="utf-8")


def main() -> int:
    try:
        with LOCK.open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print("Waiting for another set-up of .venv", file=sys.stderr)
                fcntl.flock(lock, fcntl.LOCK_EX)
            if current_stamp() != wanted_stamp():
                update(lock.fileno())
    except (SetupError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130  # what a shell reports for SIGINT
    return 0


if __name__ == "__main__":
    sys.exit(main())
