# SPDX-License-Identifier: Apache-2.0
"""Stands in for vendor tools, which are not run: slang, and the forms that Quartus refuses."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyslang import Bag, DiagnosticEngine
from pyslang.ast import Compilation, CompilationOptions
from pyslang.syntax import SyntaxKind, SyntaxTree

from neurocores.build import Build
from neurocores_tb.env import Toplevel

_GENERATE_BLOCKS = (SyntaxKind.IfGenerate, SyntaxKind.LoopGenerate, SyntaxKind.CaseGenerate)
_GENERIC_LIST = re.compile(r"^  generic \((.*?)^  \);", re.DOTALL | re.MULTILINE)
_GENERIC = re.compile(r"^ *(\w+) *:(.*)$", re.MULTILINE)


def slang_errors(toplevel: Toplevel, build: Build) -> str:
    """Return the errors of slang's elaboration, or an empty string."""
    options = CompilationOptions()
    options.topModules = {toplevel.name}
    options.paramOverrides = [f"{name}={value}" for name, value in build.values().items()]
    compilation = Compilation(Bag([options]))
    compilation.addSyntaxTree(SyntaxTree.fromFiles(list(map(str, toplevel.source_files))))
    errors = [each for each in compilation.getAllDiagnostics() if each.isError()]
    return str(DiagnosticEngine.reportAll(compilation.sourceManager, errors)) if errors else ""


def unportable(rtl_dir: Path) -> Iterator[str]:
    """Name each use of a form that Quartus Lite and Standard are reported to refuse."""
    for path in sorted(rtl_dir.glob("*/*.sv")):
        tree = SyntaxTree.fromText(path.read_text())
        yield from (f"{path.name}: {each}" for each in _refused_systemverilog(tree.root))
    for path in sorted(rtl_dir.glob("*/*.vhd")):
        yield from (f"{path.name}: {each}" for each in _refused_vhdl(path.read_text()))


def _refused_systemverilog(root: Any) -> list[str]:
    found = []

    def visit(node: Any) -> None:
        if node.kind in _GENERATE_BLOCKS and node.parent.kind == SyntaxKind.ModuleDeclaration:
            found.append("a generate block outside `generate ... endgenerate`")
        if node.kind == SyntaxKind.ParameterPortList and re.search(r"\blocalparam\b", str(node)):
            found.append("a `localparam` in a parameter list")

    root.visit(visit)
    return found


def _refused_vhdl(text: str) -> Iterator[str]:
    for generics in _GENERIC_LIST.findall(re.sub(r"--.*", "", text)):
        declared = dict(_GENERIC.findall(generics))
        used = set(re.findall(r"\w+", " ".join(declared.values())))
        yield from (
            f"the generic {name} is used in its own list" for name in declared if name in used
        )
