# SPDX-License-Identifier: Apache-2.0
"""The design that `neurocores new` writes: the files of common/, and those of one language."""

import shutil
from pathlib import Path

from neurocores.errors import InputError


def write_design(folder: Path, language: str) -> list[Path]:
    """Fill a new or empty folder, and return the files that were written."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder; name a new one")
    for part in ("common", language):
        shutil.copytree(
            Path(__file__).with_name(part),
            folder,
            ignore=shutil.ignore_patterns("__pycache__"),
            copy_function=shutil.copyfile,
            dirs_exist_ok=True,
        )
    (folder / ".gitignore").write_text("build/\n__pycache__/\n")
    return sorted(path for path in folder.rglob("*") if path.is_file())
