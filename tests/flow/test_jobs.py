"""The run-once cache and the process pool."""

import os
import time
from pathlib import Path

import pytest

from neurocores.errors import CheckError
from neurocores_flow.jobs import pool
from neurocores_flow.jobs.cache import run_once
from neurocores_flow.jobs.pool import in_parallel
from neurocores_flow.jobs.process import run_logged


@pytest.fixture(autouse=True)
def two_cpus(monkeypatch):
    monkeypatch.setattr(pool, "cpu_count", lambda: 2)


def test_a_step_runs_once_however_many_processes_ask(tmp_path):
    def ask(_):
        return run_once(tmp_path / "build" / "done", lambda: time.sleep(0.2))

    assert sorted(ran for _, ran in in_parallel(ask, range(3))) == [False, False, True]


def test_a_step_that_fails_runs_again(tmp_path):
    with pytest.raises(ZeroDivisionError):
        run_once(tmp_path / "build" / "done", lambda: 1 / 0)
    assert run_once(tmp_path / "build" / "done", list)


def test_each_item_comes_back_with_its_own_result():
    assert dict(in_parallel(lambda n: n * n, range(5))) == {n: n * n for n in range(5)}


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(CheckError, match="worker process died"):
        list(in_parallel(os._exit, [1, 1]))


def test_an_error_in_one_task_stops_the_tools_of_the_others(tmp_path):
    log = tmp_path / "log"
    log.touch()

    def work(is_tool):
        if is_tool:
            command = ["sh", "-c", "echo $$; exec sleep 60"]
            return run_logged(command, folder=tmp_path, environment=os.environ, log=log, timeout=60)
        while not log.read_text():
            time.sleep(0.05)
        time.sleep(0.2)
        raise CheckError("planted")

    with pytest.raises(CheckError, match="planted"):
        list(in_parallel(work, [True, False]))
    assert not Path("/proc", log.read_text().strip()).exists()
