# SPDX-License-Identifier: Apache-2.0
"""How to recognise a tool, and where to get it."""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from neurocores_flow.tools._tool import Settings, Tool
from neurocores_flow.tools._trial import Trial


class UnavailableError(Exception):
    """One way of getting a tool failed. The message is a clause of what the user is told."""


class Source(Protocol):
    """Packages that install into a folder without root. The repr tells two installs apart."""

    @property
    def origin(self) -> str: ...

    def install(self, prefix: Path, scratch: Path) -> None:
        """Fill `prefix`, keeping downloads in `scratch`, or raise UnavailableError."""

    def settings(self, prefix: Path) -> Settings: ...


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    program: str
    version_option: str | None  # None to read the version out of the program's file
    version_pattern: str  # its one group is the version
    minimum: str
    source: Source
    advice: str  # how to supply the tool by hand
    trial: Trial
    try_on_path: bool = True
    pinned: bool = False  # a copy on PATH is never used
    needs: str | None = None  # the name of another tool, which this one runs
    # Checks what else a copy on PATH needs, and raises UnavailableError if that is missing.
    vet: Callable[[], Settings] = Settings

    def working_version(self, environment: Mapping[str, str]) -> tuple[str, str]:
        """Return the version and the whole banner, or raise UnavailableError if it will not do."""
        try:
            banner = self._ask(self._path(environment), environment).decode("latin-1")
        except OSError as error:
            raise UnavailableError(f"{self.program} cannot be run") from error
        match = re.search(self.version_pattern, banner)
        if match is None:
            raise UnavailableError(f"{self.program} does not report a version")
        if _numbers(match[1]) < _numbers(self.minimum):
            raise UnavailableError(f"{self.program} is version {match[1]}")
        return match[1], banner

    def tool(self, version: str, settings: Settings, banner: str = "") -> Tool:
        """Return the tool that runs with these settings, identified by its file and banner."""
        path = self._path(settings.apply(os.environ)).resolve()
        facts = (version, banner, path, path.stat().st_size, path.stat().st_mtime_ns)
        return Tool(self.name, version, settings, hashlib.sha256(repr(facts).encode()).hexdigest())

    def _path(self, environment: Mapping[str, str]) -> Path:
        path = shutil.which(self.program, path=environment.get("PATH"))
        if path is None:
            raise UnavailableError(f"{self.program} was not found")
        return Path(path)

    def _ask(self, path: Path, environment: Mapping[str, str]) -> bytes:
        if self.version_option is None:
            return path.read_bytes()
        command = [str(path), self.version_option]
        return subprocess.run(command, env=environment, input=b"", capture_output=True).stdout


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
