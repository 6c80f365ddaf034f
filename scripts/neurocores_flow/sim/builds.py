# SPDX-License-Identifier: Apache-2.0
"""Builds a simulation once, in a folder that nothing else shares."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from neurocores.errors import CheckError, InputError
from neurocores_flow.hdl import vhdl
from neurocores_flow.hdl.vhdl import Conversion
from neurocores_flow.jobs.cache import run_once
from neurocores_flow.jobs.fingerprint import hash_inputs
from neurocores_flow.jobs.process import log_tail, run_logged
from neurocores_flow.sim import build_cache
from neurocores_flow.tools import cache_folder

_TIMEOUT = 1800  # seconds
_BUILT = "built"  # marks a build that finished

# What Verilator and its compiler make on the way to a program. One precompiled header is 100 MB.
VERILATOR_INTERMEDIATES = ("*.gch", "*.[oad]", "Vtop*.cpp", "Vtop*.h")

Notify = Callable[[str], None]


def quiet(doing: str) -> None:
    """Ignore a progress message."""


@dataclass(frozen=True)
class BuildRecipe:
    """The steps of a build, all in `folder`: write the files, convert any VHDL, run commands."""

    folder: Path
    files: Mapping[str, str]
    conversion: Conversion | None
    commands: list[list[str]]
    environment: dict[str, str]
    intermediates: tuple[str, ...] = ()  # patterns of the files that only the build itself needs


@dataclass(frozen=True)
class Built:
    afresh: bool
    failure: str | None = None


def build_folder(build_dir: Path, name: str, facts: object, paths: Iterable[Path]) -> Path:
    """Return a folder named with a hash of the facts, the files and the VHDL conversion's code."""
    try:
        key = hash_inputs(facts, [*paths, Path(vhdl.__file__)])
    except OSError as error:
        raise InputError(f"cannot read the source {error.filename}: {error.strerror}") from None
    folder = build_dir / "sim" / f"{name}-{key}"
    if folder.is_relative_to(cache_folder()):
        build_cache.claim(folder)
    return folder


def refuse_spaces(paths: Iterable[Path]) -> None:
    for path in paths:
        if " " in os.fspath(path):
            raise InputError(f"Verilator cannot build with a space in a path, as in {path.parent}")


def write_files(files: Mapping[str, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def build_once(recipe: BuildRecipe, notify: Notify) -> Built:
    """Build, unless the recipe's folder already holds a finished build."""
    try:
        return Built(afresh=run_once(recipe.folder / _BUILT, lambda: _build(recipe, notify)))
    except CheckError as error:
        return Built(afresh=True, failure=str(error))


def _remove_intermediates(recipe: BuildRecipe) -> None:
    for pattern in recipe.intermediates:
        for path in recipe.folder.glob(pattern):
            path.unlink()


def _build(recipe: BuildRecipe, notify: Notify) -> None:
    notify("building")
    folder, log = recipe.folder, recipe.folder / "build.log"
    _remove_intermediates(recipe)  # a compiler that was killed may have left half of one
    write_files({**recipe.files, log.name: ""}, folder)
    if recipe.conversion:
        recipe.conversion.run()
    try:
        for command in recipe.commands:
            status = run_logged(
                command, folder=folder, environment=recipe.environment, log=log, timeout=_TIMEOUT
            )
            if status != 0:
                raise CheckError(f"{command[0]} failed; {log_tail(log)}")
    finally:
        _remove_intermediates(recipe)
