# SPDX-License-Identifier: Apache-2.0
"""Lines and branches as an lcov tracefile, which has no place for toggles."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from neurocores_flow.signoff.covered.counts import Item


def tracefile(name: str, hits: Mapping[Item, int], rtl_dir: Path) -> str:
    items = sorted(item for item in hits if item.kind != "toggle")
    records = [
        line
        for source, group in groupby(items, key=lambda item: item.source)
        for line in (f"TN:{name}", f"SF:{rtl_dir / source}", *_record(list(group), hits))
    ]
    return "".join(f"{line}\n" for line in records)


def _record(items: list[Item], hits: Mapping[Item, int]) -> Iterator[str]:
    branches = [item for item in items if item.kind == "branch"]
    lines = {item.line: hits[item] for item in items if item.kind == "line"}
    if not lines:  # lcov would drop the file, and its branches with it
        for item in branches:
            lines[item.line] = lines.get(item.line, 0) + hits[item]
    for line, arms in groupby(branches, key=lambda item: item.line):
        yield from (f"BRDA:{line},0,{at},{hits[arm]}" for at, arm in enumerate(arms))
    yield f"BRF:{len(branches)}"
    yield f"BRH:{sum(bool(hits[item]) for item in branches)}"
    yield from (f"DA:{line},{count}" for line, count in lines.items())
    yield f"LF:{len(lines)}"
    yield f"LH:{sum(map(bool, lines.values()))}"
    yield "end_of_record"
