import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from coverage_gate import CoverageGate
from neurocores_flow.jobs.process import exit_on_termination
from planting import Copy

pytest_plugins = ["neurocores_flow.regression.plugin", "wheel_install"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    exit_on_termination()
    if not hasattr(config, "workerinput"):  # only the controller sees every worker's reports
        config.pluginmanager.register(CoverageGate())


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
