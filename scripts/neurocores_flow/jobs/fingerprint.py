# SPDX-License-Identifier: Apache-2.0
"""The hashes that cached results are named with."""

import hashlib
import os
import re
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from neurocores.rtl import RTL_DIR

# Hidden files, bytecode, editors' backups and logs are not sources.
_NOT_SOURCE = re.compile(r"\..*|__pycache__|.*~|.*\.log|nohup\.out")


def project_folders() -> list[Path]:
    """Return the folders of the RTL, the models, the testbenches and the flow that are in use."""
    specs = (find_spec(name) for name in ("neurocores", "neurocores_tb", "neurocores_flow"))
    return [RTL_DIR, *(Path(spec.origin).parent for spec in specs if spec and spec.origin)]


def hash_inputs(facts: object, files: Iterable[Path] = ()) -> str:
    """Return a short hash of the `repr` of `facts` and the contents of `files`."""
    key = hashlib.sha256(repr(facts).encode())
    for path in files:
        key.update(hashlib.sha256(path.read_bytes()).digest())
    return key.hexdigest()[:12]


def hash_folders(folders: Iterable[Path], skipped: Iterable[Path] = ()) -> str:
    """Hash the name and content of every source in the folders, except under `skipped`."""
    skip, names, files = {path.resolve() for path in skipped}, [], []

    def sources(parent: str, entries: list[str]) -> list[str]:
        kept = (name for name in entries if not _NOT_SOURCE.fullmatch(name))
        return sorted(name for name in kept if Path(parent, name) not in skip)

    for folder in dict.fromkeys(map(os.path.realpath, folders)):
        for parent, children, entries in os.walk(folder):
            if "pyvenv.cfg" in entries:  # a virtual environment
                children[:] = entries[:] = []
            children[:] = sources(parent, children)
            paths = (Path(parent, name) for name in sources(parent, entries))
            for path in filter(Path.is_file, paths):
                names.append(os.path.relpath(path, folder))
                files.append(path)
    return hash_inputs(names, files)
