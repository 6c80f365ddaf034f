"""Which files a block is built from."""

import re
from collections.abc import Sequence
from pathlib import Path

_COMMENT = {".sv": r"//.*", ".vhd": r"--.*"}


def used_files(top: str, sources: Sequence[Path]) -> list[Path]:
    """Those of `sources` that `top` names, at any depth. Each is named for the unit in it."""
    paths = {path.stem: path for path in sources}
    used, waiting = set[str](), {top}
    while waiting:
        used.add(name := waiting.pop())
        code = re.sub(_COMMENT[paths[name].suffix], "", paths[name].read_text())
        waiting |= (set(re.findall(r"\w+", code)) & paths.keys()) - used
    return [path for path in sources if path.stem in used]
