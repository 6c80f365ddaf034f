# SPDX-License-Identifier: Apache-2.0
"""Unpack Debian's packages into a folder, without root."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from neurocores_flow.tools._recipe import UnavailableError
from neurocores_flow.tools._tool import Settings

# Private package lists, since the system's may be empty or stale and only root can update them.
# The system's update hooks act on the system's folders, so they must not run.
_APT_CONFIG = """\
Dir::State::Lists "{scratch}/lists";
Dir::Cache "{scratch}";
Acquire::Languages "none";
Acquire::Retries "0";
Acquire::http::Timeout "10";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""


@dataclass(frozen=True)
class DebianPackages:
    """Packages whose programs run from any folder."""

    packages: tuple[str, ...]
    libraries: str  # as for `unpack`
    origin: str = "Debian's packages"

    def install(self, prefix: Path, scratch: Path) -> None:
        unpack(self.packages, self.libraries, prefix, scratch)

    def settings(self, prefix: Path) -> Settings:
        libraries = (("LD_LIBRARY_PATH", each) for each in prefix.glob("usr/lib/*-linux-gnu"))
        return Settings(search_paths=(("PATH", prefix / "usr" / "bin"), *libraries))


def unpack(packages: Sequence[str], libraries: str, prefix: Path, scratch: Path) -> None:
    """Unpack packages, and those dependencies of the first that the pattern `libraries` finds."""
    if shutil.which("apt-get") is None:
        raise UnavailableError("this system has no apt-get")
    # apt checks signatures with programs that a narrow PATH may leave out.
    environment = os.environ | {"PATH": os.pathsep.join([*os.get_exec_path(), os.defpath])}
    (scratch / "lists" / "partial").mkdir(parents=True)
    (scratch / "apt.conf").write_text(_APT_CONFIG.format(scratch=scratch))

    def apt(program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [program, "--config-file", "apt.conf", *arguments]
        return subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True)

    # One dead source among several is no reason to stop, so the download is the judge.
    apt("apt-get", "update")
    needed = re.findall(libraries, apt("apt-cache", "depends", packages[0]).stdout)
    if apt("apt-get", "download", *packages, *needed).returncode != 0:
        raise UnavailableError(f"no network connection, or apt has no {packages[0]}")
    for package in scratch.glob("*.deb"):
        command = ["dpkg-deb", "--extract", str(package), str(prefix)]
        if subprocess.run(command, env=environment, capture_output=True).returncode != 0:
            raise UnavailableError(f"{package.name} could not be unpacked into {prefix}")
