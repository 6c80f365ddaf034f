"""The hashes that cached results are named with."""

import hashlib
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from neurocores.rtl import RTL_DIR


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


def hash_folders(folders: Iterable[Path]) -> str:
    """Hash the name and content of every file, except bytecode and what editors leave behind."""
    key = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.rglob("[!.]*[!~]")):
            if "__pycache__" not in path.parts and path.is_file():
                key.update(path.relative_to(folder).as_posix().encode())
                key.update(hashlib.sha256(path.read_bytes()).digest())
    return key.hexdigest()[:12]
