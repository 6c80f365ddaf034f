# SPDX-License-Identifier: Apache-2.0
"""The tables in docs/ that are made from the code: `<!-- KIND NAME -->` to `<!-- end -->`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter

from neurocores.registers import RegisterMap
from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.env import Toplevel
from neurocores_tb.env.testplan import Plan
from neurocores_tb.shell import CoreBench

Rows = Iterator[tuple[str, ...]]
_BLOCK = re.compile(r"^<!-- (\w+) (\w+) -->\n.*?^<!-- end -->", re.MULTILINE | re.DOTALL)
_COMMON = "common"  # in place of a toplevel: what all of them have
_LISTED = 16  # max bins of one point that a cell names
_SLOW = ("reproduced", "measured")  # only `reproduce --docs` and `bench --docs` fill these kinds


def with_tables(page: str) -> str:
    return _filled(
        page, lambda kind, name: None if kind in _SLOW else as_markdown(_rows(kind, name))
    )


def with_findings(page: str, findings: Mapping[str, str]) -> str:
    """Fill the blocks that `findings` has Markdown for, and leave the others as they are."""
    return _filled(page, lambda kind, name: findings.get(name) if kind in _SLOW else None)


def as_markdown(table: Iterable[tuple[str, ...]]) -> str:
    header, *rows = table
    lines = [header, tuple("---" for _ in header), *rows]
    cells = ([cell.replace("|", r"\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def _filled(page: str, content: Callable[[str, str], str | None]) -> str:
    def fill(block: re.Match[str]) -> str:
        text = content(block[1], block[2])
        return block[0] if text is None else f"<!-- {block[1]} {block[2]} -->\n{text}<!-- end -->"

    return _BLOCK.sub(fill, page)


def _rows(kind: str, name: str) -> Rows:
    common = name == _COMMON
    toplevel = next(iter(TOPLEVELS.values())) if common else TOPLEVELS[name]
    match kind:
        case "parameters":
            return _parameters(toplevel)
        case "registers":
            assert issubclass(toplevel.bench, CoreBench)
            return _registers(toplevel.bench.model.registers(), common)
        case "plan":
            return _plan(Plan.of(toplevel), common)
    raise ValueError(f"no table of {kind}")


def _parameters(toplevel: Toplevel) -> Rows:
    yield "parameter", "default", "values", "meaning"
    for each in toplevel.build.parameters():
        yield f"`{each.name}`", str(each.default), each.choices, each.meaning


def _registers(registers: RegisterMap, common: bool) -> Rows:
    yield "address", "name", "bits", "access", "meaning"
    for path, register in registers.registers.items():
        # Only the first element of an array is listed.
        if path.startswith("shell.") != common or re.search(r"\[[1-9]", path):
            continue
        for field in register.fields:
            name = path.removeprefix("shell.")
            name += "" if len(register.fields) == 1 and field.width == 32 else f".{field.name}"
            bits = (
                f"{field.low + field.width - 1}:{field.low}" if field.width > 1 else str(field.low)
            )
            access = "write 1 to clear" if field.clears else "rw" if field.writable else "r"
            yield f"{register.address:#x}", f"`{name}`", bits, access, field.meaning
    for window in () if common else registers.windows.values():
        yield f"{window.address:#x}", f"`{window.path}[]`", "", "rw", window.meaning


def _plan(plan: Plan, common: bool) -> Rows:
    """Yield the rows of a test plan. Each test is described where it first appears."""
    yield "feature", "tests", "bins"
    shows = {test.__name__: f": {(test.__doc__ or '').splitlines()[0]}" for test in plan.tests}
    for each in plan.common if common else plan.own:
        tests = (f"`{name}`{shows.pop(name, '')}" for name in each.tests)
        yield each.feature, "<br>".join(tests), "<br>".join(_bins(plan.bins_of(each)))


def _bins(names: list[str]) -> Iterator[str]:
    for point, group in groupby((name.split(": ", 1) for name in names), key=itemgetter(0)):
        labels = [parts[-1] for parts in group]
        yield f"*{point}*: {'; '.join(labels) if len(labels) <= _LISTED else f'{len(labels)} bins'}"
