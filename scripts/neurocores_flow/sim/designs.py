# SPDX-License-Identifier: Apache-2.0
"""Finds the design that a command names: one of this package's, or a folder with a testbench."""

import os
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

import neurocores
import neurocores_tb
from neurocores.errors import InputError
from neurocores_tb.env import Toplevel
from neurocores_tb.env.folders import TESTBENCH, load_toplevels

_SEPARATOR = "::"  # between a folder and one of its several toplevels
_PACKAGES = (*neurocores.CORES, "system")


def builtin_toplevels(cores: Iterable[str] = _PACKAGES) -> Iterator[Toplevel]:
    """Yield this package's toplevels, importing each core's testbench only when it is reached."""
    for core in cores:
        yield from import_module(f"neurocores_tb.{core}").TOPLEVELS


def _find_builtin(name: str) -> Toplevel | None:
    if not name.startswith("nc_"):
        return None
    cores = sorted(_PACKAGES, key=lambda core: name != f"nc_{core}")
    return next((each for each in builtin_toplevels(cores) if each.name == name), None)


def find_toplevel(word: str) -> Toplevel:
    """Return the toplevel that `NAME`, `DIR` or `DIR::NAME` stands for."""
    if builtin := _find_builtin(word):
        return builtin
    folder, _, name = word.partition(_SEPARATOR)
    if not folder or not Path(folder).is_dir():
        problem = f"no TOPLEVEL {word!r}" if word else "TOPLEVEL is not given"
        names = ", ".join(each.name for each in builtin_toplevels())
        raise InputError(f"{problem}; choose from {names}, or name a folder")
    own = load_toplevels(folder)
    matching = [each for each in own if name in ("", each.name)]
    if len(matching) != 1:
        choices = ", ".join(f"{folder}{_SEPARATOR}{each.name}" for each in own)
        raise InputError(f"{word} does not name one toplevel; choose from {choices}")
    return matching[0]


def is_builtin(toplevel: Toplevel) -> bool:
    """Return whether the design is one of this package's."""
    return toplevel.folder.parent == Path(neurocores_tb.__file__).parent


def siblings(toplevel: Toplevel) -> list[Toplevel]:
    """Return the other toplevels of the same testbench folder, such as a core's blocks."""
    has_testbench = (toplevel.folder / TESTBENCH).exists()
    known = load_toplevels(toplevel.folder) if has_testbench else builtin_toplevels()
    return [each for each in known if each.folder == toplevel.folder and each.name != toplevel.name]


def argument_for(toplevel: Toplevel) -> str:
    """Return the word with which `find_toplevel` finds the design again."""
    if is_builtin(toplevel):
        return toplevel.name
    folder = os.path.relpath(toplevel.folder)
    if _find_builtin(folder) or folder.startswith("-"):
        folder = f"./{folder}"
    return f"{folder}{_SEPARATOR}{toplevel.name}" if siblings(toplevel) else folder


def build_dir_of(toplevel: Toplevel) -> Path:
    """Return where runs go: build/ in a user's design, and otherwise in the current folder."""
    return Path("build").absolute() if is_builtin(toplevel) else toplevel.folder / "build"
