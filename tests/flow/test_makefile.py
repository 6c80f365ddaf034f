"""The Makefile, run against programs that only record how they were called."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

MAKEFILE = Path(__file__).parents[2] / "Makefile"
VARIABLES = {"TOPLEVEL", "SIM", "SEED", "TEST", "PARAMS", "VECTORS", "WAVES", "CORE", "PYTEST_ARGS"}
RECORDER = """\
import json, os, sys
name, *arguments = sys.argv[1:]
print(json.dumps([[name, *arguments], dict(os.environ)]))
sys.exit(os.environ.get("FAILING") in sys.argv[1:])
"""


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "a checkout"
    (root / ".venv/bin").mkdir(parents=True)
    shutil.copy(MAKEFILE, root)
    (root / "record.py").write_text(RECORDER)
    for name in ("python", "neurocores", "pytest", "ruff", "mypy", "mkdocs"):
        program = root / ".venv/bin" / name
        program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S record.py {name} "$@"\n')
        program.chmod(0o755)
    return root


def make(checkout, *arguments, **environment):
    return subprocess.run(
        ["make", "PYTHON=.venv/bin/python", *arguments],
        cwd=checkout,
        env={"PATH": os.environ["PATH"], **environment},
        capture_output=True,
        text=True,
    )


def calls(checkout, *arguments):
    """What ran after the set-up. An echoed command is not JSON, and fails here."""
    result = make(checkout, *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    setup, *rest = [json.loads(line)[0] for line in result.stdout.splitlines()]
    assert setup == ["python", "scripts/bootstrap.py"]
    return rest


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["setup"], []),
        (["sim"], [["neurocores", "sim", ""]]),
        (["sim", "TOPLEVEL=x", "WAVES=0", "SIM="], [["neurocores", "sim", "x"]]),
        (["sim", "TOPLEVEL=x", "WAVES=1"], [["neurocores", "sim", "x", "--waves"]]),
        (["sim", "TOPLEVEL=x", "SEED=0"], [["neurocores", "sim", "x", "--seed", "0"]]),
        (["bench"], [["neurocores", "bench"]]),
        (["bench", "CORE=lvq mlp"], [["neurocores", "bench", "lvq mlp"]]),
        (["waves", "TOPLEVEL=x"], [["neurocores", "waves", "x"]]),
        (
            ["test", "PYTEST_ARGS=-k 'a or b$'"],
            [
                ["python", "-m", "compileall", "-q", "models", "tb", "scripts"],
                ["pytest", "-n", "auto", "--junitxml=build/junit.xml", "-k", "a or b$"],
            ],
        ),
        (
            ["check"],
            [
                ["python", "-m", "compileall", "-q", "models", "tb", "scripts"],
                ["pytest", "-n", "auto", "-m", "quick", "--junitxml=build/junit.xml"],
            ],
        ),
        (
            ["lint"],
            [
                ["ruff", "check"],
                ["ruff", "format", "--check"],
                ["mypy"],
                ["neurocores", "lint"],
                ["mkdocs", "build", "--strict"],
            ],
        ),
    ],
)
def test_target_sets_up_then_calls(checkout, arguments, expected):
    assert calls(checkout, *arguments) == expected


@pytest.mark.parametrize(
    "text",
    ["A=1  B=2", "^(a|b)$", 'it\'s "so"', "`touch ran`", "$(shell touch ran)", r"\d{1,2}#;*%$$x("],
)
def test_values_arrive_as_typed(checkout, text):
    options = ["sim", "seed", "test", "params", "vectors"]
    assignments = [f"{name.upper()}={text}" for name in ["toplevel", *options]]
    expected = [word for name in options for word in (f"--{name}", text)]
    assert calls(checkout, "sim", *assignments) == [["neurocores", "sim", text, *expected]]
    assert not (checkout / "ran").exists()


def test_values_do_not_reach_cocotb_or_a_nested_make(checkout):
    result = make(checkout, "-j2", "sim", *(f"{name}=1" for name in VARIABLES))
    _, environment = json.loads(result.stdout.splitlines()[-1])
    assert not environment.keys() & {*VARIABLES, "MAKEFLAGS"}


@pytest.mark.parametrize(
    ("target", "failing"),
    [("sim", "python"), ("sim", "neurocores"), ("test", "pytest"), ("lint", "check")],
)
def test_a_failing_step_fails_make_and_is_the_last(checkout, target, failing):
    result = make(checkout, target, FAILING=failing)
    assert result.returncode != 0
    assert failing in json.loads(result.stdout.splitlines()[-1])[0]


def test_missing_python_is_named(checkout):
    result = make(checkout, "setup", "PYTHON=no-such-python")
    assert result.returncode != 0
    assert "no-such-python not found. Install Python 3.11" in result.stderr


def test_help_is_the_default_and_needs_no_set_up(checkout):
    result = make(checkout, FAILING="python")
    assert result.returncode == 0
    for target in ("sim", "waves", "check", "test", "bench", "lint", "setup", "clean"):
        assert f"make {target} " in result.stdout


def test_clean_removes_builds_and_keeps_the_venv(checkout):
    (checkout / "build/sim").mkdir(parents=True)
    assert make(checkout, "clean", FAILING="python").returncode == 0
    assert not (checkout / "build").exists()
    assert (checkout / ".venv").exists()
