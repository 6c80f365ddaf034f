"""The tables in docs/ that are made from the code: `<!-- KIND NAME -->` to `<!-- end -->`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from neurocores.registers import RegisterMap
from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.env.core_bench import CoreBench
from neurocores_tb.env.core_tests import CORE_TESTS
from neurocores_tb.env.coverage import Point
from neurocores_tb.env.plan import CORE_PLAN, STREAM_PLAN
from neurocores_tb.env.stream_tests import STREAM_TESTS
from neurocores_tb.env.test import BenchTest
from neurocores_tb.toplevel import Toplevel

Rows = Iterator[tuple[str, ...]]
_BLOCK = re.compile(r"^<!-- (\w+) (\w+) -->\n.*?^<!-- end -->", re.MULTILINE | re.DOTALL)
_COMMON = "common"  # in place of a toplevel: what all of them have
_SLOW = ("reproduced", "measured")  # only `reproduce --docs` and `bench --docs` fill these kinds


def with_tables(page: str) -> str:
    return _filled(
        page, lambda kind, name: None if kind in _SLOW else as_markdown(_rows(kind, name))
    )


def with_findings(page: str, findings: Mapping[str, str]) -> str:
    """`findings` holds Markdown by name. A block of any other name stays as it is."""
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
        case "tests":
            replay = (toplevel.replay,) if toplevel.replay else ()
            return _tests((*STREAM_TESTS, *CORE_TESTS) if common else toplevel.own_tests + replay)
        case "coverage":
            return _coverage((*STREAM_PLAN, *CORE_PLAN) if common else toplevel.own_plan)
    raise ValueError(f"no table of {kind}")


def _parameters(toplevel: Toplevel) -> Rows:
    yield "parameter", "default", "values", "meaning"
    for each in toplevel.build.parameters():
        yield f"`{each.name}`", str(each.default), each.choices, each.meaning


def _registers(registers: RegisterMap, common: bool) -> Rows:
    yield "address", "name", "bits", "access", "meaning"
    for path, register in registers.registers.items():
        # Of an array, the first element stands for all.
        if path.startswith("shell.") != common or re.search(r"\[[1-9]", path):
            continue
        for field in register.fields:
            name = path.removeprefix("shell.")
            name += "" if len(register.fields) == 1 and field.width == 32 else f".{field.name}"
            bits = f"{field.low + field.width - 1}:" * (field.width > 1) + str(field.low)
            access = "write 1 to clear" if field.clears else "rw" if field.writable else "r"
            yield f"{register.address:#x}", f"`{name}`", bits, access, field.meaning
    for window in () if common else registers.windows.values():
        yield f"{window.address:#x}", f"`{window.path}[]`", "", "rw", window.meaning


def _tests(tests: tuple[type[BenchTest], ...]) -> Rows:
    yield "test", "what it shows"
    for test in tests:
        yield f"`{test.__name__}`", (test.__doc__ or "").splitlines()[0]


def _coverage(plan: tuple[Point, ...]) -> Rows:
    yield "point", "meaning", "bins"
    for point in plan:
        yield point.name, point.meaning, "; ".join(each.label for each in point.bins)
