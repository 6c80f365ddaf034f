# SPDX-License-Identifier: Apache-2.0
"""A subpackage for each core, with the parts of the flow that only that core needs.

Shared code finds them by name, and each is optional: `benchmark` defines `BENCHMARK`,
`experiments` defines `EXPERIMENTS`, `importer` defines `BUILD`, `claim` and `import_network`, and
`NAME_command` defines the function of the same name that runs as `neurocores NAME`.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import neurocores


def core_modules(name: str) -> dict[str, ModuleType]:
    """Import the module of this name from each core that has one, and return them by core."""
    return {
        core: import_module(f"{__name__}.{core}.{name}")
        for core in neurocores.CORES
        if find_spec(f"{__name__}.{core}") and find_spec(f"{__name__}.{core}.{name}")
    }


def core_commands() -> dict[str, str]:
    """Return each core's commands as `cores.CORE.MODULE.FUNCTION`, without importing them."""
    return {
        path.stem.removesuffix("_command"): f"cores.{core}.{path.stem}.{path.stem}"
        for core in neurocores.CORES
        for path in sorted(Path(__file__).with_name(core).glob("*_command.py"))
    }
