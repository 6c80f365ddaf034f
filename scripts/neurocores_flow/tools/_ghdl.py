# SPDX-License-Identifier: Apache-2.0
"""Unpack Debian's GHDL into a folder, without root. conda-forge has none."""

from dataclasses import dataclass
from pathlib import Path

from neurocores_flow.tools._debian import unpack
from neurocores_flow.tools._recipe import UnavailableError
from neurocores_flow.tools._tool import Settings


@dataclass(frozen=True)
class DebianGhdl:
    packages: tuple[str, ...] = ("ghdl-mcode", "ghdl-common")
    origin: str = "Debian's packages"

    def install(self, prefix: Path, scratch: Path) -> None:
        # The Ada runtime's package is named for the release's compiler version.
        unpack(self.packages, r"libgnat-\d+", prefix, scratch)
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
