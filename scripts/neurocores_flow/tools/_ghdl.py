# SPDX-License-Identifier: Apache-2.0
"""Unpack Debian's GHDL into a folder, without root. conda-forge has none."""

import os
import re
import shutil
import subprocess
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
class DebianGhdl:
    packages: tuple[str, ...] = ("ghdl-mcode", "ghdl-common")
    origin: str = "Debian's packages"

    def install(self, prefix: Path, scratch: Path) -> None:
        if shutil.which("apt-get") is None:
            raise UnavailableError("this system has no apt-get")
        # apt checks signatures with programs that a narrow PATH may leave out.
        environment = os.environ | {"PATH": os.pathsep.join([*os.get_exec_path(), os.defpath])}
        (scratch / "lists" / "partial").mkdir(parents=True)
        (scratch / "apt.conf").write_text(_APT_CONFIG.format(scratch=scratch))

        def apt(program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
            command = [program, "--config-file", "apt.conf", *arguments]
            return subprocess.run(
                command, cwd=scratch, env=environment, capture_output=True, text=True
            )

        # One dead source among several is no reason to stop, so the download is the judge.
        apt("apt-get", "update")
        # The Ada runtime's package is named for the release's compiler version.
        runtime = re.findall(r"libgnat-\d+", apt("apt-cache", "depends", "ghdl-mcode").stdout)
        if apt("apt-get", "download", *self.packages, *runtime).returncode != 0:
            raise UnavailableError("no network connection, or apt has no ghdl-mcode")
        for package in scratch.glob("*.deb"):
            unpack = ["dpkg-deb", "--extract", str(package), str(prefix)]
            if subprocess.run(unpack, env=environment, capture_output=True).returncode != 0:
                raise UnavailableError(f"{package.name} could not be unpacked into {prefix}")
        # Debian's own `ghdl` is a script that breaks on a path with spaces.
        (prefix / "bin").mkdir()
        (prefix / "bin" / "ghdl").symlink_to("../usr/bin/ghdl-mcode")
        # Debian 12's GHDL looks for its libraries in GHDL_PREFIX/vhdl, and later ones in
        # GHDL_PREFIX itself. With this link, the two are one folder.
        (_vhdl_libraries(prefix) / "vhdl").symlink_to(".")

    def settings(self, prefix: Path) -> Settings:
        vpi = (path.parent for path in prefix.glob("usr/lib/**/libghdlvpi.so"))
        libraries = sorted({*vpi, *prefix.glob("usr/lib/*-linux-gnu")})
        return Settings(
            search_paths=(
                ("PATH", prefix / "bin"),
                *(("LD_LIBRARY_PATH", folder) for folder in libraries),
            ),
            variables=(("GHDL_PREFIX", str(_vhdl_libraries(prefix))),),
        )


def _vhdl_libraries(prefix: Path) -> Path:
    """Return the folder that holds `std` and `ieee`, wherever this release puts it."""
    for index in prefix.glob("usr/lib/**/std/v08/std-obj08.cf"):
        return index.parents[2]
    raise UnavailableError(f"ghdl-mcode has no VHDL-2008 libraries in {prefix}")
