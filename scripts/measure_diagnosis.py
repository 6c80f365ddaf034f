# SPDX-License-Identifier: Apache-2.0
"""Measures how often a failure's report names the file that holds a planted bug.

Each bug is one operator of a core's own HDL, swapped for its opposite. docs/debugging.md has the
figures.
"""

import argparse
import random
import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from neurocores_flow.debug.diagnosis import diagnose
from neurocores_flow.jobs.pool import in_parallel
from neurocores_flow.sim.request import Request, Variant
from neurocores_flow.sim.runner import simulate
from neurocores_tb.catalogue import CORES
from neurocores_tb.env import Toplevel

_BOTH = [("+", "-"), ("<", ">=")]
_PAIRS = {
    ".sv": [*_BOTH, (">", "<="), ("==", "!="), ("&&", "||"), ("&", "|"), ("<<", ">>")],
    ".vhd": [*_BOTH, (">", "<"), ("=", "/="), ("and", "or")],
}
# Lines that declare a size or a constant, where a swap would mostly stop the build.
_DECLARATION = re.compile(
    r"\b(localparam|parameter|constant|subtype|type|signal|variable|input|output|genvar|assert)\b"
    r"|\$fatal|begin : g_|\bgenerate\b|=>.*,$| : (in|out) |^\s*(logic|for|\.[A-Z])"
)
_ASSERTIONS = re.compile(r"translate_off.*?translate_on", re.DOTALL)
_STAGE = re.compile(r"^first wrong stage: .*?\((\S+)\)", re.MULTILINE)
_ASSERTION = re.compile(r"([\w/.-]+\.(?:sv|vhd)):\d+")


@dataclass(frozen=True)
class Swap:
    core: str
    file: Path  # from rtl/
    line: int  # from 0
    column: int
    old: str
    new: str


def swaps_of(core: str) -> list[Swap]:
    """Return every operator that can be swapped in the statements of a core's own files."""
    toplevel, found = CORES[core], []
    for path in (each for each in toplevel.source_files if each.parent.name == core):
        table = {a: b for pair in _PAIRS[path.suffix] for a, b in (pair[::-1], pair)}
        table.pop("<=", None)  # it mostly assigns
        text = _ASSERTIONS.sub(lambda match: "\n" * match[0].count("\n"), path.read_text())
        for number, line in enumerate(text.splitlines()):
            code = re.split(r"//|--", line)[0].rstrip()
            if _DECLARATION.search(code):
                continue
            # An operator within a bit range only changes a width.
            code = re.sub(r"\[[^\]]*:[^\]]*\]|\([^()]* downto [^()]*\)", _blank, code)
            for match in re.finditer(r"(?<= )\S+(?= |$)", code):
                if match[0] in table:
                    file = path.relative_to(toplevel.rtl_dir)
                    found.append(Swap(core, file, number, match.start(), match[0], table[match[0]]))
    return found


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def named_file(swap: Swap) -> str | None:
    """Return the file that the first failure names, "" if it names none, or None if all pass."""
    with tempfile.TemporaryDirectory() as folder:
        rtl_dir = Path(shutil.copytree(CORES[swap.core].rtl_dir, Path(folder, "rtl")))
        lines = (rtl_dir / swap.file).read_text().splitlines(keepends=True)
        line = lines[swap.line]
        lines[swap.line] = line[: swap.column] + swap.new + line[swap.column + len(swap.old) :]
        (rtl_dir / swap.file).write_text("".join(lines))
        toplevel = replace(CORES[swap.core], rtl_dir=rtl_dir)
        toplevel = replace(toplevel, tests=[each for each in toplevel.tests if not each.slow])
        request = Request.parse(toplevel, simulator="icarus", build_dir=Path(folder), timeout=20)
        outcome = simulate(replace(request, variant=Variant(stop_at_failure=True)))
        failed = [each for each in outcome.checks if each.failure]
        if not failed or failed[0].name == "build":
            return None
        first = (failed[0], *(each for each in failed[1:] if not each.is_test))
        report = diagnose(replace(outcome, checks=first), view=False).failures
    match = _STAGE.search("\n".join(report)) or _ASSERTION.search("\n".join(report))
    return Path(match[1]).name if match else ""


def neighbours(toplevel: Toplevel, name: str) -> set[str]:
    """Return the files whose probes stand next to one of this file's, in pipeline order."""
    files = [Path(each.file).name for each in toplevel.probes_of(toplevel.build)]
    pairs = [{*pair} for pair in pairwise(files)]
    return {each for pair in pairs if name in pair for each in pair}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cores", nargs="*", default=list(CORES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=13, help="swaps in each core")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    swaps = [
        swap
        for core in options.cores
        for swap in random.Random(f"{core} {options.seed}").sample(swaps_of(core), options.count)
    ]
    caught = exact = near = 0
    for swap, named in in_parallel(named_file, swaps, options.jobs):
        if named is not None:
            caught += 1
            exact += named == swap.file.name
            near += named in {swap.file.name, *neighbours(CORES[swap.core], swap.file.name)}
        result = "not caught, or not built" if named is None else named or "no file named"
        print(f"{swap.file}:{swap.line + 1}: {swap.old} to {swap.new}: {result}", flush=True)
    print(f"{caught} of {len(swaps)} caught; {exact} named, {near} named or beside the one named")


if __name__ == "__main__":
    main()
