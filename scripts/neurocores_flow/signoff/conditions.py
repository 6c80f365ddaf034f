# SPDX-License-Identifier: Apache-2.0
"""Everything that could change a sign-off result. A stored result is valid while this is equal."""

import functools
import sys
from importlib.metadata import distributions
from pathlib import Path

from neurocores.errors import InputError
from neurocores_flow.jobs.fingerprint import hash_folders, hash_inputs, project_folders
from neurocores_flow.tools import require
from neurocores_tb.env import Toplevel

# What a sign-off writes into its output folder.
PAGE, SUMMARY, WORK, RESULTS, LCOV = "index.html", "summary.json", "work", "results", "coverage"

_TOOLS = ("icarus", "verilator", "ghdl", "yosys")


def project_state(*rtl_dirs: Path) -> object:
    """Return the current state of this package, any other RTL, the tools and the packages."""
    return _at_start(), hash_folders([*project_folders(), *rtl_dirs])


def conditions(toplevel: Toplevel, output: Path) -> object:
    """Return `project_state`, and the current state of the design's own files."""
    written = (PAGE, SUMMARY, WORK, RESULTS, LCOV)
    skipped = (toplevel.folder / "build", *(output / name for name in written))
    now = hash_folders([toplevel.folder, toplevel.rtl_dir], skipped)
    sources = hash_inputs(toplevel.source_files, toplevel.source_files)
    return project_state(), _design_at_start(toplevel.folder, skipped), now, sources


@functools.cache
def _at_start() -> object:
    """Return the state at the first call: a process keeps running the code that it has imported."""
    sources = hash_folders(project_folders())
    packages = sorted({f"{each.name} {each.version}" for each in distributions()})
    return sources, sys.version, packages, [_identity(name) for name in _TOOLS]


@functools.cache
def _design_at_start(folder: Path, skipped: tuple[Path, ...]) -> object:
    """Hash a testbench's folder, and the modules from elsewhere that no package has installed."""
    known = [*project_folders(), Path(sys.prefix), Path(sys.base_prefix)]
    names = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    files = sorted(Path(name) for name in names if name and "site-packages" not in name)
    loose = [each for each in files if each.is_file() and not any(map(each.is_relative_to, known))]
    return hash_folders([folder], skipped), hash_inputs(None, loose)


def _identity(tool: str) -> str | None:
    try:
        return require(tool).identity
    except InputError:
        return None  # a gate that needs the tool says so itself, and the others can run
