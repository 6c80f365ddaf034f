"""docs/tutorial.md, run from the wheel in an empty folder, with the checkout out of reach."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a new venv with the wheel in it, which borrows only our dependencies."""
    folder = tmp_path_factory.mktemp("installed")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    venv.create(folder / "venv", symlinks=True)
    (site,) = folder.glob("venv/lib/*/site-packages")
    # A folder named in a .pth file has its own .pth files ignored, and so the editable install.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    install = [folder / "venv/bin/python", "-m", "pip", "install", "--no-index", "--no-deps"]
    install += ["--ignore-installed", *folder.glob("*.whl")]
    subprocess.run(install, check=True, capture_output=True)
    return os.environ | {"PATH": f"{folder / 'venv/bin'}{os.pathsep}{os.environ['PATH']}"}


def shell(script, folder, environment):
    done = subprocess.run(
        ["bash", "-e", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_wheel_simulates_its_own_rtl(installed, tmp_path):
    where = shell(
        "python -c 'from neurocores.rtl import RTL_DIR; print(RTL_DIR)'", tmp_path, installed
    )
    assert where.endswith("site-packages/neurocores/rtl\n")
    assert "1 passed, 0 failed" in shell(
        "neurocores sim nc_resnn --test Thesis", tmp_path, installed
    )


def test_the_tutorial(installed, tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    (tmp_path / "top.v").write_text(re.search(r"```verilog\n(.*?)```", page, re.DOTALL)[1])
    printed = shell("".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)), tmp_path, installed)
    assert re.search(r"rows +48\n +mismatches +0\n", printed)
    assert "PASS" in printed
    assert len((tmp_path / "predictions.csv").read_text().splitlines()) == 1 + 48
    assert (tmp_path / "confusion.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "top.vvp").exists()
