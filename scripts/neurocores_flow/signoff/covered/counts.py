# SPDX-License-Identifier: Apache-2.0
"""Verilator's counters, as hits of the lines, branches and bits of the sources."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from neurocores_flow.signoff.covered.converted import Converted
from neurocores_flow.signoff.covered.runs import Run

Kind = Literal["line", "branch", "toggle"]

_ARMS = {"cond_then": "?", "cond_else": ":"}  # the others keep Verilator's names
_EDGE = re.compile(r"(.*?)((?:\[-?\d+\])*):(0->1|1->0)")
_PROCESS = re.compile(r"\s*(always(_ff|_comb)?|initial) ")
_SWITCH = re.compile(r"verilator coverage_(on|off)")  # off round the assertions
_COPY = re.compile(r"\[\d+\](?=\.)|_n\d+(?=_)")  # a generate loop's index, in either language


@dataclass(frozen=True, order=True)
class Item:
    """A line, branch or bit of a source. Its hits are summed over all instances and builds."""

    source: str  # relative to the RTL folder
    line: int
    kind: Kind
    column: int = 0
    name: str = ""  # of the arm, or of the signal
    index: tuple[int, ...] = ()  # of the bit


@dataclass(frozen=True)
class _Counter:
    source: str
    line: int
    column: int
    module: str
    comment: str
    span: str  # the lines of a block, as in "4-7,9"


def source_name(path: Path | str, rtl_dir: Path) -> str:
    return os.path.relpath(rtl_dir / path, rtl_dir)


def merged(made: Sequence[Run], sources: Sequence[Path]) -> dict[Item, int]:
    """Merge the runs. An item exists if any build has it, and is covered if any run covered it."""
    blocks, bits = Counter[tuple[Item, str]](), Counter[Item]()
    rtl_dir = made[0].request.toplevel.rtl_dir
    for run in made:
        converted = Converted.read(run.verilog, sources) if run.verilog else None
        counters, toggles = _read(run.counts, rtl_dir)
        blocks.update(
            _converted_blocks(counters, converted, rtl_dir) if converted else _blocks(counters)
        )
        bits.update(_bits(toggles, converted, rtl_dir))
    items: dict[Item, int] = dict(bits)
    lines: dict[Item, list[int]] = defaultdict(list)
    for (item, span), count in blocks.items():
        if item.kind == "branch":
            items[item] = items.get(item, 0) + count
        for line in _lines(span):
            lines[Item(item.source, line, "line")].append(count)
    for item in _processes({item.source for item in [*items, *lines]}, sources, rtl_dir):
        lines.setdefault(item, [0])
    # A line such as `if (a) b <= c;` lies in two blocks, and needs them both.
    return dict(sorted((items | {item: min(counts) for item, counts in lines.items()}).items()))


def _processes(built: set[str], sources: Sequence[Path], rtl_dir: Path) -> Iterator[Item]:
    """Yield each process. One in a generate branch that no build takes has no counter."""
    for path in sources:
        if (name := source_name(path, rtl_dir)) in built:
            counted = True
            for line, text in enumerate(path.read_text(errors="replace").splitlines(), 1):
                if switch := _SWITCH.search(text):
                    counted = switch[1] == "on"
                if counted and _PROCESS.match(text):
                    yield Item(name, line, "line")


def _read(path: Path, rtl_dir: Path) -> tuple[Counter[_Counter], Counter[_Counter]]:
    """Return the block counters and the toggle counters, each summed over a module's instances."""
    blocks, toggles = Counter[_Counter](), Counter[_Counter]()
    names: dict[str, str] = {}
    for record, count in re.findall(r"^C '\x01(.*)' (\d+)$", path.read_text(), re.MULTILINE):
        facts = dict(field.split("\x02") for field in record.split("\x01"))
        kind, _, module = facts["page"].partition("/")
        if facts["f"] not in names:
            names[facts["f"]] = source_name(facts["f"], rtl_dir)
        place = names[facts["f"]], int(facts["l"]), int(facts["n"])
        counter = _Counter(*place, module, facts["o"], facts.get("S", ""))
        (toggles if kind == "v_toggle" else blocks)[counter] += int(count)
    return blocks, toggles


def _block(counter: _Counter) -> Item:
    kind: Kind = "line" if counter.comment == "block" else "branch"
    arm = _ARMS.get(counter.comment, counter.comment)
    return Item(counter.source, counter.line, kind, counter.column, arm)


def _blocks(counters: Counter[_Counter]) -> Counter[tuple[Item, str]]:
    blocks = Counter[tuple[Item, str]]()
    for counter, count in counters.items():
        blocks[_block(counter), "" if counter.comment in _ARMS else counter.span] += count
    return blocks


def _converted_blocks(
    counters: Counter[_Counter], converted: Converted, rtl_dir: Path
) -> Counter[tuple[Item, str]]:
    """Map counters to the VHDL. Where one place gives many multiplexers, take the minimum."""
    counts: dict[tuple[Item, str], list[int]] = defaultdict(list)
    for counter, count in counters.items():
        if (at := converted.statements.get(counter.line)) is None:
            continue
        moved = replace(
            counter, source=source_name(at.source, rtl_dir), line=at.line, column=at.column
        )
        counts[_block(moved), counter.module].append(count)
    blocks = Counter[tuple[Item, str]]()
    for (item, _), each in counts.items():
        blocks[item, str(item.line) if item.kind == "line" else ""] += min(each)
    return blocks


def _bits(toggles: Counter[_Counter], converted: Converted | None, rtl_dir: Path) -> Counter[Item]:
    """Count the toggles. A bit must both rise and fall: even a constant has one edge at time 0."""
    edges: dict[tuple[_Counter, str, str], list[int]] = defaultdict(list)
    for counter, count in toggles.items():
        edge = _EDGE.fullmatch(counter.comment)
        assert edge, counter
        edges[replace(counter, comment=""), edge[1], edge[2]].append(count)
    bits = Counter[Item]()
    for (counter, signal, brackets), counts in edges.items():
        source, line = counter.source, counter.line
        if converted:
            if line not in converted.signals:
                continue
            origin = converted.signals[line]
            source, line = source_name(origin.source, rtl_dir), origin.line
        index = tuple(map(int, re.findall(r"-?\d+", brackets)))
        bits[Item(source, line, "toggle", 0, _COPY.sub("", signal), index)] += min(counts)
    return bits


def _lines(span: str) -> Iterator[int]:
    for first, last in re.findall(r"(\d+)(?:-(\d+))?", span):
        yield from range(int(first), int(last or first) + 1)
