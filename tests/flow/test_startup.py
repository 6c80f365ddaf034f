"""A command imports only what it needs, and a large library installs itself when needed."""

import os
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib import import_module
from pathlib import Path

import pytest
from typer.testing import CliRunner

from neurocores.errors import InputError
from neurocores_flow.cli import COMMANDS, app
from neurocores_flow.tools import require, require_library
from neurocores_flow.tools._libraries import LIBRARIES

ROOT = Path(__file__).parents[2]
REPORT_IMPORTS = """
import atexit, pathlib, sys
from neurocores_flow.cli import main
atexit.register(lambda: pathlib.Path("modules").write_text(" ".join(sys.modules)))
main()
"""


def imported(folder, *words):
    command = [sys.executable, "-c", REPORT_IMPORTS, *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return set((folder / "modules").read_text().split())


def test_help_imports_no_command(tmp_path):
    assert not imported(tmp_path, "--help") & {"numpy", "cocotb", "neurocores_flow.cli.sim"}


def test_train_and_predict_import_no_simulator_library(tmp_path):
    rows = "".join(f"{n},{n % 7},{'low' if n < 15 else 'high'}\n" for n in range(30))
    (tmp_path / "table.csv").write_text(f"a,b,class\n{rows}")
    for words in ("train lvq table.csv -o model.npz", "predict model.npz table.csv"):
        modules = imported(tmp_path, *words.split())
        assert "sklearn" in modules
        assert not modules & {"cocotb", "cocotb_test", "pyuvm", "vcd", *LIBRARIES}


def test_sim_imports_only_its_own_core(tmp_path):
    modules = imported(tmp_path, "sim", "nc_elm", "--test", "^FairBus$")
    assert "neurocores_tb.elm" in modules
    assert not modules & {"neurocores_tb.resnn", "scipy", "sklearn", *LIBRARIES}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_loads(name):
    done = CliRunner().invoke(app, [name, "--help"])
    assert (done.exit_code, f" {name} [OPTIONS]" in done.output) == (0, True), done.output


def test_the_libraries_are_pinned_as_tested_and_not_installed_with_the_package():
    tested = re.findall(r"^\S+==\S+", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    always = {re.split("[<>~=]", each)[0] for each in project["dependencies"]}
    for pin in " ".join(pins for pins, _ in LIBRARIES.values()).split():
        # pandas changes its strings where it finds pyarrow, so the tests install it as users do.
        assert (pin in tested) != pin.startswith("pyarrow==")
        assert pin.partition("==")[0] not in always


def test_a_library_counts_as_installed_only_after_its_job(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    settings = {"NEUROCORES_CACHE": tmp_path, "PIP_NO_INDEX": 1, "PIP_FIND_LINKS": tmp_path}
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setitem(LIBRARIES, "toy", ("toy==1", "import toy; toy.missing"))
    with pytest.raises(InputError, match=r"pip failed.*yourself, pip install toy\.$"):
        require_library("toy")
    with zipfile.ZipFile(tmp_path / "toy-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("toy.py", "answer = 42")
        wheel.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1")
        wheel.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("toy-1.dist-info/RECORD", "")
    with pytest.raises(InputError, match="fails a small job"):
        require_library("toy")
    monkeypatch.setitem(LIBRARIES, "toy", ("toy==1", "import toy; toy.answer"))
    require_library("toy")
    assert import_module("toy").answer == 42


def test_a_pinned_tool_is_never_taken_from_path(tmp_path, monkeypatch):
    (tmp_path / "yowasp-sby").write_text("#!/bin/sh\n# ==99.0\necho 'DONE (PASS'\n")
    (tmp_path / "yowasp-sby").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert require.__wrapped__("sby").version != "99.0"
