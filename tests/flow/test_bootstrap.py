"""scripts/bootstrap.py, run with the real venv and pip on a toy project that needs no network."""

import ast
import os
import shutil
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PYPROJECT = """\
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """\
import pathlib, time, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    with open("builds", "a") as log:
        log.write("x")
    while pathlib.Path("hold").exists():
        time.sleep(0.05)
    name = "toy-1-py3-none-any.whl"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.writestr("toy.pth", str(pathlib.Path.cwd()))
        wheel.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: toy\\nVersion: 1")
        wheel.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("toy-1.dist-info/RECORD", "")
    return name
"""


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "a checkout"
    (root / "scripts").mkdir(parents=True)
    shutil.copy(ROOT / "scripts/bootstrap.py", root / "scripts")
    (root / "pyproject.toml").write_text(PYPROJECT)
    (root / "backend.py").write_text(BACKEND)
    (root / "requirements.txt").write_text("pip\n")
    return root


def start(checkout, prelude=""):
    program = f"import runpy, sys\n{prelude}\nrunpy.run_path(sys.argv[1], run_name='__main__')"
    return subprocess.Popen(
        [sys.executable, "-c", program, checkout / "scripts/bootstrap.py"],
        env={**os.environ, "PIP_NO_INDEX": "1"},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def finish(process, status=0):
    _, messages = process.communicate(timeout=120)
    assert process.returncode == status, messages
    assert "Traceback" not in messages
    return messages


def builds(checkout):
    log = checkout / "builds"
    return len(log.read_text()) if log.exists() else 0


def code_run_by(checkout):
    command = [checkout / ".venv/bin/python", "-Ic", "import backend; print(backend.__file__)"]
    return Path(subprocess.check_output(command, text=True).strip()).parent


def test_installs_again_only_when_an_input_changes(checkout):
    finish(start(checkout))
    assert finish(start(checkout)) == ""
    assert builds(checkout) == 1
    for count, name in enumerate(["requirements.txt", "pyproject.toml"], start=2):
        with (checkout / name).open("a") as file:
            file.write("# changed\n")
        finish(start(checkout))
        assert builds(checkout) == count


def test_a_failed_download_is_explained_and_keeps_the_venv(checkout):
    finish(start(checkout))
    (checkout / ".venv/witness").touch()
    (checkout / "requirements.txt").write_text("absent==1.0\n")
    error = finish(start(checkout), status=2).splitlines()[-1]
    assert "absent==1.0" in error
    assert "PIP_FIND_LINKS" in error

    (checkout / "requirements.txt").write_text("pip\n")
    finish(start(checkout))
    assert (checkout / ".venv/witness").exists()


def test_a_copied_checkout_runs_its_own_code(checkout, tmp_path):
    finish(start(checkout))
    copy = shutil.copytree(checkout, tmp_path / "copy", symlinks=True)
    assert code_run_by(copy) == checkout
    finish(start(copy))
    assert (code_run_by(copy), code_run_by(checkout)) == (copy, checkout)


def test_after_a_kill_two_set_ups_at_once_make_one_new_venv(checkout):
    (checkout / "hold").touch()
    killed = start(checkout)
    while not builds(checkout):
        assert killed.poll() is None
        time.sleep(0.05)
    os.killpg(killed.pid, signal.SIGKILL)
    finish(killed, status=-signal.SIGKILL)
    (checkout / "hold").unlink()
    (checkout / ".venv/half-written").touch()

    for process in [start(checkout), start(checkout)]:
        finish(process)
    assert builds(checkout) == 2
    assert not (checkout / ".venv/half-written").exists()
    assert code_run_by(checkout) == checkout


@pytest.mark.parametrize(
    ("prelude", "advice"),
    [
        ("sys.version_info = (3, 10, 0)", "PYTHON=python3.11"),
        ("sys.modules['ensurepip'] = None", "-venv"),
        ("sys.modules['venv'] = None", "-venv"),
    ],
)
def test_an_unfit_python_gets_one_line(checkout, prelude, advice):
    (message,) = finish(start(checkout, prelude), status=2).splitlines()
    assert advice in message
    assert not (checkout / ".venv").exists()


def test_an_old_python_can_parse_the_script():
    tree = ast.parse((ROOT / "scripts/bootstrap.py").read_text(), feature_version=(3, 6))
    assert "__future__" not in ast.dump(tree)


def test_requirements_pin_every_dependency_and_name_no_location():
    text = (ROOT / "requirements.txt").read_text()
    assert "/" not in text
    lines = [line for line in map(str.strip, text.splitlines()) if not line.startswith("#")]
    pins = [Requirement(line) for line in lines]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [need for extra in project["optional-dependencies"].values() for need in extra]
    for need in map(Requirement, project["dependencies"] + extras):
        assert {">=", "~="} & {each.operator for each in need.specifier}, f"{need}: no lower bound"
        name = canonicalize_name(need.name)
        versions = [str(pin.specifier).removeprefix("==") for pin in pins if pin.name == name]
        assert versions, f"{name} is not pinned: docs/setup.md says how to regenerate the pins"
        assert all(version in need.specifier for version in versions), need
