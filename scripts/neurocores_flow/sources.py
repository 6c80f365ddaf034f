"""The HDL sources of a toplevel, from the FuseSoC core files."""

from pathlib import Path
from typing import Any

import yaml


def source_files(rtl_dir: Path, core_file: str) -> list[Path]:
    """Those of the default target, in the order of compilation: dependencies first."""
    cores = {path: yaml.safe_load(path.read_bytes()) for path in rtl_dir.glob("*/*.core")}
    paths = {core["name"]: path for path, core in cores.items()}

    def files(path: Path) -> list[Path]:
        core: Any = cores[path]
        filesets = [core["filesets"][name] for name in core["targets"]["default"]["filesets"]]
        needed = [paths[name] for each in filesets for name in each.get("depend", [])]
        own = [path.parent / name for each in filesets for name in each["files"]]
        return [*(file for each in needed for file in files(each)), *own]

    return list(dict.fromkeys(files(rtl_dir / core_file)))
