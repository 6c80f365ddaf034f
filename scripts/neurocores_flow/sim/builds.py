"""Builds a simulation once, in a folder that nothing else shares."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from neurocores.errors import InputError
from neurocores_flow.hdl import vhdl
from neurocores_flow.hdl.vhdl import Conversion, ConversionError
from neurocores_flow.jobs.process import log_tail, run_logged
from neurocores_flow.sim import build_cache
from neurocores_flow.tools import cache_folder

_TIMEOUT = 1800  # seconds
_BUILT = "built"  # marks a build that finished

# What Verilator and its compiler make on the way to a program. One precompiled header is 100 MB.
VERILATOR_INTERMEDIATES = ("*.gch", "*.[oad]", "Vtop*.cpp", "Vtop*.h")

Notify = Callable[[str], None]


def quiet(doing: str) -> None:
    """The `Notify` that tells no one."""


@dataclass(frozen=True)
class Recipe:
    """The files are written, any VHDL is converted, and the commands run, all in the folder."""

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
    """A change in the facts, in any of these files or in how VHDL is handled gives another."""
    key = hashlib.sha256(repr(facts).encode())
    for path in [*paths, Path(vhdl.__file__)]:
        try:
            key.update(hashlib.sha256(path.read_bytes()).digest())
        except OSError as error:
            raise InputError(f"cannot read the source {path}: {error.strerror}") from None
    folder = build_dir / "sim" / f"{name}-{key.hexdigest()[:12]}"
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
        (folder / name).write_text(text)


def build_once(recipe: Recipe, notify: Notify) -> Built:
    with FileLock(recipe.folder.with_suffix(".lock")):
        if (recipe.folder / _BUILT).exists():
            return Built(afresh=False)
        notify("building")
        _remove_intermediates(recipe)  # a compiler that was killed may have left half of one
        try:
            return Built(afresh=True, failure=_build(recipe))
        finally:
            _remove_intermediates(recipe)


def _remove_intermediates(recipe: Recipe) -> None:
    for pattern in recipe.intermediates:
        for path in recipe.folder.glob(pattern):
            path.unlink()


def _build(recipe: Recipe) -> str | None:
    folder, log = recipe.folder, recipe.folder / "build.log"
    write_files({**recipe.files, log.name: ""}, folder)
    try:
        if recipe.conversion:
            recipe.conversion.run()
    except ConversionError as error:
        return str(error)
    for command in recipe.commands:
        status = run_logged(
            command, folder=folder, environment=recipe.environment, log=log, timeout=_TIMEOUT
        )
        if status != 0:
            return f"{command[0]} failed; {log_tail(log)}"
    (folder / _BUILT).touch()
    return None
