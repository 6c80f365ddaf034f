# SPDX-License-Identifier: Apache-2.0
"""The HDL sources of a design, from file names, patterns and FuseSoC core files."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from neurocores.errors import InputError


def source_files(rtl_dir: Path, names: Sequence[str]) -> list[Path]:
    """Return the files in the order of compilation. `names` are relative to `rtl_dir`."""
    files: list[Path] = []
    for name in names:
        path = rtl_dir / name
        found = [path] if path.is_file() else sorted(path.parent.glob(path.name))
        if not found:
            raise InputError(f"there is no source file {path}")
        for each in found:
            files += _core_files(each, rtl_dir) if each.suffix == ".core" else [each]
    return list(dict.fromkeys(files))


def included_files(rtl_dir: Path, sources: Sequence[Path]) -> list[Path]:
    """Return the files that Verilog sources `include` from `rtl_dir` or beside themselves."""
    files = list(sources)
    for path in files:  # the list grows as it is read
        for name in re.findall(rb'`include\s*"([^"]+)"', path.read_bytes()):
            places = dict.fromkeys(each / os.fsdecode(name) for each in (rtl_dir, path.parent))
            files += [each for each in places if each.is_file() and each not in files]
    return files[len(sources) :]


def _core_files(path: Path, rtl_dir: Path) -> Iterator[Path]:
    """Yield the files of a core's default target, after those of the cores that it depends on."""
    core = _read_core(path)
    filesets = [core["filesets"][name] for name in core["targets"]["default"]["filesets"]]
    if needed := [name for each in filesets for name in each.get("depend", [])]:
        paths = {_read_core(each)["name"]: each for each in sorted(rtl_dir.rglob("*.core"))}
        for name in needed:
            if name not in paths:
                raise InputError(f"{path} depends on {name}, which is not under {rtl_dir}")
            yield from _core_files(paths[name], rtl_dir)
    for fileset in filesets:
        for entry in fileset["files"]:  # a name, or a name with its attributes
            yield path.parent / (entry if isinstance(entry, str) else next(iter(entry)))


def _read_core(path: Path) -> Any:
    return yaml.safe_load(path.read_bytes())
