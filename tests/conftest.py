import pytest
from hypothesis import settings

from coverage_gate import CoverageGate

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # only the controller sees every worker's reports
        config.pluginmanager.register(CoverageGate())


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
