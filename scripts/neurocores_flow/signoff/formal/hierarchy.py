# SPDX-License-Identifier: Apache-2.0
"""Finds the files that a block is built from."""

import re
from collections.abc import Sequence
from pathlib import Path

_COMMENT = {".sv": r"//.*", ".vhd": r"--.*"}


def used_files(top: str, sources: Sequence[Path]) -> list[Path]:
    """Return the sources that `top` uses, at any depth. Each must be named after its unit."""
    paths = {path.stem: path for path in sources}
    used, waiting = set[str](), {top}
    while waiting:
        used.add(name := waiting.pop())
        code = re.sub(_COMMENT[paths[name].suffix], "", paths[name].read_text())
        waiting |= (set(re.findall(r"\w+", code)) & paths.keys()) - used
    return [path for path in sources if path.stem in used]
