import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import blas_kernels  # noqa: F401 (it must run before numpy loads)
from coverage_gate import CoverageGate
from neurocores_flow.jobs.process import exit_on_termination
from neurocores_flow.regression.simulations import case_of
from neurocores_flow.scaffold import write_design
from neurocores_flow.sim.request import SIMULATORS
from planting import Copy

pytest_plugins = ["neurocores_flow.regression.plugin", "wheel_install"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# With the default run of each toplevel, these are `make check`.
QUICK = ("tests/models/", *(f"tests/flow/test_{name}.py" for name in ("data", "docs", "makefile")))


def pytest_itemcollected(item):
    case = case_of(item)
    if is_quick(case) if case else item.nodeid.startswith(QUICK):
        item.add_marker("quick")


def is_quick(case):
    """Return whether a case is of the default build and simulator, and runs no slow test."""
    run, toplevel = case.run, case.run.toplevel
    default = (toplevel.build, SIMULATORS[toplevel.language][0], None)
    needed = [test for test in run.tests if test.__name__ == case.name] or run.tests
    return (run.build, run.simulator, run.test) == default and not any(t.slow for t in needed)


def pytest_configure(config):
    exit_on_termination()
    if not hasattr(config, "workerinput"):  # only the controller sees every worker's reports
        config.pluginmanager.register(CoverageGate())


@pytest.fixture
def design(tmp_path):
    write_design(tmp_path / "design", "sv")
    return tmp_path / "design"


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)


@pytest.fixture
def neurocores(tmp_path):
    """Runs the installed command in an empty folder."""

    def run(*words, **options):
        command = [Path(sys.executable).with_name("neurocores"), *map(str, words)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    return run
