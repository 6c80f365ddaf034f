"""What a shard had to run, and what came of it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from neurocores.rtl import RTL_DIR
from neurocores_flow.regression.shards import Shard

COVERAGE_PROPERTY = "coverage"  # under which a test records its `Hits`
LEDGERS = Path("build", "shards")


class Hits(NamedTuple):
    toplevel: str
    counts: Mapping[str, int]  # by the name of the bin


@dataclass(frozen=True)
class Result:
    outcome: Literal["passed", "failed", "skipped"]
    seconds: float
    message: str = ""
    hits: Hits | None = None


@dataclass(frozen=True)
class Ledger:
    shard: Shard
    sources: str  # their `fingerprint`
    suite: Sequence[str]  # the tests of all shards
    results: Mapping[str, Result]
    status: int  # pytest's, which also tells of faults outside any test


def fingerprint(root: Path) -> str:
    """Of the RTL and Python in use, and of the tests of this checkout, wherever they lie."""
    specs = (find_spec(name) for name in ("neurocores", "neurocores_tb", "neurocores_flow"))
    packages = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    key = hashlib.sha256()
    for folder in (RTL_DIR, *packages, root / "tests"):
        for path in sorted(folder.rglob("[!.]*[!~]")):
            if path.is_file() and "__pycache__" not in path.parts:
                key.update(path.relative_to(folder).as_posix().encode())
                key.update(hashlib.sha256(path.read_bytes()).digest())
    return key.hexdigest()[:12]
