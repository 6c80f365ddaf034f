# SPDX-License-Identifier: Apache-2.0
"""Install pinned Python packages into a folder of their own, with pip."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from neurocores_flow.tools._cache import cache_folder
from neurocores_flow.tools._recipe import UnavailableError
from neurocores_flow.tools._tool import Settings

# pip's own scripts name the Python that installed them, and the cache outlives any one venv.
_LAUNCHER = """#!/bin/sh
# {pin}
export PYTHONPATH="${{0%/*}}/../site"
exec "$NEUROCORES_PYTHON" "$PYTHONPATH/bin/${{0##*/}}" "$@"
"""


@dataclass(frozen=True)
class PypiPackages:
    pins: tuple[str, ...]  # the package, and then what it needs beyond our own dependencies
    origin: str = "PyPI"

    def install(self, prefix: Path, scratch: Path) -> None:
        command = [sys.executable, "-m", "pip", "install", "--no-deps", "--only-binary=:all:"]
        command += ["--retries=1", "--disable-pip-version-check", f"--target={prefix / 'site'}"]
        done = subprocess.run(
            [*command, *self.pins],
            env=os.environ | {"TMPDIR": str(scratch)},
            capture_output=True,
            errors="replace",
        )
        if done.returncode != 0:
            reason = done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ")
            raise UnavailableError(f"pip failed, perhaps for want of a network: {reason}")
        (prefix / "bin").mkdir()
        for script in prefix.glob("site/bin/*"):
            (prefix / "bin" / script.name).write_text(_LAUNCHER.format(pin=self.pins[0]))
            (prefix / "bin" / script.name).chmod(0o755)

    def settings(self, prefix: Path) -> Settings:
        compiled = os.environ.get("YOWASP_CACHE_DIR", str(cache_folder() / "yowasp"))
        return Settings(
            search_paths=(("PATH", prefix / "bin"),),
            variables=(("NEUROCORES_PYTHON", sys.executable), ("YOWASP_CACHE_DIR", compiled)),
        )
