"""The package as a user installs it: from the wheel, with the checkout out of reach."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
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
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return environment | {"PATH": f"{folder / 'venv/bin'}{os.pathsep}{os.environ['PATH']}"}


def shell(script, folder, environment):
    done = subprocess.run(
        ["bash", "-e", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
