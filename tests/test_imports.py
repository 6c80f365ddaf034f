"""The rules of the import graph. Imports inside functions and under TYPE_CHECKING count too."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from neurocores import CORES

ROOT = Path(__file__).parents[1]
# Each package may import only those before it.
PACKAGES = {"neurocores": "models", "neurocores_tb": "tb", "neurocores_flow": "scripts"}
SOURCES = {
    ".".join(path.relative_to(ROOT / folder).with_suffix("").parts): path.read_text("utf-8")
    for package, folder in PACKAGES.items()
    for path in sorted((ROOT / folder / package).rglob("*.py"))
}


def imported_names(file, text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), file.rpartition(".")[0])
            yield from (f"{base}.{each.name}" for each in node.names)


def within(name, package):
    return f"{name}.".startswith(f"{package}.")


def core_of(module):
    parts = module.replace("neurocores_flow.cores.", "neurocores_flow.").split(".")
    return next((core for core in CORES if parts[1:2] == [core]), None)


def broken_rule(module, target):
    order = list(PACKAGES)
    if order.index(target.split(".")[0]) > order.index(module.split(".")[0]):
        return "imports run from the flow to the testbenches to the models"
    if core_of(target) not in (None, core_of(module)):
        return "no core imports another" if core_of(module) else "shared code imports no core"
    if within(module, "neurocores_tb.env") and within(target, "neurocores_tb.shell"):
        return "the kit knows nothing of the shell"
    return None


def violations(sources):
    graph = {file.removesuffix(".__init__"): set() for file in sources}
    for file, text in sources.items():
        module = file.removesuffix(".__init__")
        for name in imported_names(file, text):
            if within(name, "unittest.mock"):
                yield f"{module} imports {name}: the product uses no mocks"
            target = name if name in graph else name.rpartition(".")[0]
            if target in graph:
                graph[module].add(target)
                if rule := broken_rule(module, target):
                    yield f"{module} imports {target}: {rule}"
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield f"an import cycle: {' -> '.join(reversed(error.args[1]))}"


def test_the_imports_keep_every_rule():
    assert {"neurocores.frames", "neurocores_tb.env.__init__", "neurocores_flow.cli.sim"} < {
        *SOURCES
    }
    assert list(violations(SOURCES)) == []


@pytest.mark.parametrize(
    ("file", "code", "said"),
    [
        ("neurocores.frames", "if TYPE_CHECKING:\n from neurocores.core import Records", "cycle"),
        ("neurocores.frames", "def late():\n from . import core", "cycle"),
        ("neurocores.new", "import neurocores_tb.datasets", "imports run from"),
        ("neurocores_tb.new", "from neurocores_flow.cli import app", "imports run from"),
        ("neurocores.lvq.new", "from ..elm import model", "no core imports another"),
        ("neurocores_flow.cores.lvq.new", "import neurocores_tb.elm", "no core imports another"),
        ("neurocores_flow.new", "from neurocores_flow.cores import mlp", "shared code imports no"),
        ("neurocores_tb.env.new", "from neurocores.mlp import MlpBuild", "shared code imports no"),
        ("neurocores_tb.env.new", "from neurocores_tb import shell", "nothing of the shell"),
        ("neurocores_flow.new", "from unittest import mock", "no mocks"),
        ("neurocores_flow.new", "from unittest.mock import patch", "no mocks"),
    ],
)
def test_a_planted_import_is_found(file, code, said):
    sources = dict.fromkeys(SOURCES, "") | {"neurocores.core": SOURCES["neurocores.core"]}
    (found,) = violations(sources | {file: code})
    assert said in found
