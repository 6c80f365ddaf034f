# SPDX-License-Identifier: Apache-2.0
"""Loads a design that lives in a folder of its own, as `neurocores new` writes one."""

import sys
import traceback
from functools import cache
from importlib import import_module, invalidate_caches
from pathlib import Path

from neurocores.errors import InputError
from neurocores_tb.env.toplevel import Toplevel

TESTBENCH = "testbench.py"

_loaded: list[Path] = []


def load_toplevels(folder: Path | str) -> list[Toplevel]:
    """Import the folder's `testbench.py`, and return each `Toplevel` that it defines."""
    folder = Path(folder).resolve()
    if not (folder / TESTBENCH).is_file():
        raise InputError(f"{folder} has no {TESTBENCH}; `neurocores new` writes a design with one")
    return _load(folder)


@cache
def _load(folder: Path) -> list[Toplevel]:
    # Two designs are likely to have modules of the same names, such as `model`.
    for name, module in list(sys.modules.items()):
        if Path(getattr(module, "__file__", None) or "").parent in _loaded and name != "__main__":
            del sys.modules[name]
    _loaded.append(folder)
    sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        module = import_module(Path(TESTBENCH).stem)
    except Exception as error:
        raise InputError(f"cannot load {_where(error, folder)}: {error!r}") from error
    found = {each.name: each for each in vars(module).values() if isinstance(each, Toplevel)}
    if not found:
        raise InputError(f"{folder / TESTBENCH} defines no Toplevel")
    return list(found.values())


def _where(error: Exception, folder: Path) -> str:
    """Return the last line of the user's own code that the error passed through."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if Path(each.filename).parent == folder]
    return f"{own[-1].filename}, line {own[-1].lineno}" if own else str(folder / TESTBENCH)
