# SPDX-License-Identifier: Apache-2.0
"""Writing an export's files, and never over anyone else's work.

The manifest has the hash of each file as it was written. A file is ours while it still has it.
"""

import hashlib
import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Literal

from neurocores.errors import InputError

MANIFEST = "neurocores-manifest.json"

Kind = Literal["export", "board"]
"""The command that wrote a folder. Neither removes the other's files."""

_FORMATS: dict[Kind, str] = {"export": "neurocores export 1", "board": "neurocores board 1"}

Hashes = dict[str, list[str]]
"""Hashes by path. During an export a file has two, so that an interrupted one can be repeated."""


def write_folder(folder: Path, files: Mapping[str, bytes], kind: Kind = "export") -> list[Path]:
    """Write the files. Return the earlier export's stale files, kept since they were edited."""
    old = read_manifest(folder, kind)
    new = {name: [_hash(data)] for name, data in files.items()}
    for name in files:
        if obstacle := _obstacle(folder, name, old.get(name), new[name]):
            raise InputError(f"{obstacle}; move it away, or export to another folder")
    stale = [name for name in old if name not in files]
    kept = [name for name in stale if _obstacle(folder, name, old[name], [])]

    both = {name: sorted({*old.get(name, []), *new.get(name, [])}) for name in old | new}
    _write(folder / MANIFEST, _manifest(both, kind))
    # First, since a file system that ignores case may know a new file by a stale name.
    for name in set(stale) - set(kept):
        (folder / name).unlink(missing_ok=True)
        for parent in PurePosixPath(name).parents[:-1]:
            with suppress(OSError):  # it is not empty
                (folder / parent).rmdir()
    for name, data in files.items():
        _write(folder / name, data)
    _write(folder / MANIFEST, _manifest(new, kind))
    return [folder / name for name in kept]


def _obstacle(folder: Path, name: str, written: list[str] | None, coming: list[str]) -> str | None:
    """Return why the file may be neither replaced nor removed."""
    path = folder
    for part in PurePosixPath(name).parts:
        if path.exists() and not path.is_dir():
            return f"{path} is not a folder"
        path /= part
        if path.is_symlink():
            return f"{path} is a symbolic link"
    if not path.exists():
        return None
    if written is None or not path.is_file():
        return f"{path} was not written by neurocores"
    if _hash(path.read_bytes()) not in written + coming:
        return f"{path} has been changed since it was exported"
    return None


def read_manifest(folder: Path, kind: Kind) -> Hashes:
    """Return what was written to the folder before. Refuse one that this command may not use."""
    if not folder.is_dir() and (folder.exists() or folder.is_symlink()):
        raise InputError(f"{folder} is not a folder")
    path = folder / MANIFEST
    if not (path.exists() or path.is_symlink()):
        return {}
    manifest = None
    if path.is_file() and not path.is_symlink():
        with suppress(ValueError, RecursionError):
            manifest = json.loads(path.read_bytes())
    match manifest:
        case {"format": found, "sha256": dict(hashes)} if found == _FORMATS[kind]:
            if all(_is_entry(*entry) for entry in hashes.items()):
                return hashes
        case {"format": found} if found != _FORMATS[kind] and found in _FORMATS.values():
            held = "a bitstream" if kind == "export" else "an export"
            raise InputError(f"{folder} holds {held}; choose another folder")
    raise InputError(f"{path} is damaged, or is not ours; export to another folder")


def _is_entry(name: str, hashes: object) -> bool:
    inside = not {"", ".", ".."} & set(name.split("/")) and name.isprintable()
    return inside and isinstance(hashes, list) and all(isinstance(each, str) for each in hashes)


def _manifest(hashes: Hashes, kind: Kind) -> bytes:
    text = json.dumps({"format": _FORMATS[kind], "sha256": hashes}, indent=1, sort_keys=True)
    return f"{text}\n".encode()


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _write(path: Path, data: bytes) -> None:
    """Write a file atomically. An unchanged file keeps its date, so that nothing is rebuilt."""
    if path.exists() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
