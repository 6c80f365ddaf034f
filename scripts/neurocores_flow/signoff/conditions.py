"""Everything that could change a sign-off result. A kept result counts only while it is equal."""

import functools
import sys
from importlib.metadata import distributions
from pathlib import Path

from neurocores.errors import InputError
from neurocores_flow.jobs.fingerprint import hash_folders, project_folders
from neurocores_flow.tools import require

_TOOLS = ("icarus", "verilator", "ghdl", "yosys")


def conditions(rtl_dir: Path) -> object:
    """Return the present state of the sources, the tools and the Python packages."""
    return _at_start(), hash_folders(dict.fromkeys([*project_folders(), rtl_dir]))


@functools.cache
def _at_start() -> object:
    """A process goes on running the code that it has imported, whatever is edited later."""
    sources = hash_folders(project_folders())
    packages = sorted({f"{each.name} {each.version}" for each in distributions()})
    return sources, sys.version, packages, [_identity(name) for name in _TOOLS]


def _identity(tool: str) -> str | None:
    try:
        return require(tool).identity
    except InputError:
        return None  # a gate that needs the tool says so itself, and the others can run
