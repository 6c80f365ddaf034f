"""Shards, and ssh workers on loopback: every test is run once, or the run fails and names it."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import pytest
from pydantic import TypeAdapter
from typer.testing import CliRunner

from neurocores.errors import InputError
from neurocores_flow.cli import app
from neurocores_flow.regression.matrix import matrix
from neurocores_flow.regression.merge import merge, read_shard_results
from neurocores_flow.regression.shard_result import CaseResult, Hits, ShardResult
from neurocores_flow.regression.shards import Shard
from neurocores_tb.catalogue import TOPLEVELS
from ssh_server import openssh, sshd

ROOT = Path(__file__).parents[2]
UNPAIR = TOPLEVELS["nc_unpair"]
ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
ENVIRONMENT |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": "xdist.plugin"}
TOY = """
import os, signal, pytest

@pytest.mark.parametrize("number", range(7))
def test_it(number):
    if number == {fatal}:
        os.kill(os.getpid(), signal.SIGKILL)
"""


def checkout(folder, toy=None):
    """Make a checkout with the matrix's tests, or with a toy suite that starts quickly."""
    (folder / "tests/rtl").mkdir(parents=True)
    shutil.copy(ROOT / "pyproject.toml", folder)
    if toy:
        plugins = 'pytest_plugins = ["neurocores_flow.regression.plugin"]'
        (folder / "tests/conftest.py").write_text(plugins)
        (folder / "tests/test_toy.py").write_text(toy)
    else:
        for path in (*ROOT.glob("tests/*.py"), ROOT / "tests/rtl/test_matrix.py"):
            shutil.copy(path, folder / path.relative_to(ROOT))
    return folder


def run_pytest(folder, *words):
    command = [sys.executable, "-m", "pytest", *words]
    environment = openssh().environment(ENVIRONMENT)
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )
    return done.returncode, done.stdout + done.stderr


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    """Returns the options that name an ssh worker in each of some folders."""
    with sshd(tmp_path_factory.mktemp("sshd"), ENVIRONMENT) as config:
        spec = f"ssh=worker//ssh_config={config}//python={shlex.quote(sys.executable)}"
        yield lambda *folders: [f"--tx={spec}//chdir={folder}" for folder in folders]


def test_two_workers_build_in_their_own_folders_and_report_as_one(tmp_path, workers):
    home, *away = (checkout(tmp_path / name) for name in ("home", "a", "b"))
    subset = ["tests/rtl/test_matrix.py", "-k", "nc_unpair-icarus-WIDTH and not 32 and coverage"]
    status, text = run_pytest(home, *subset, *workers(*away), "--dist=load", "--shard=1/1")
    assert status == 0, text
    assert [len([*each.glob("build/sim/*/")]) for each in (home, *away)] == [0, 1, 1]
    assert [path for each in away for path in each.glob("*pytest")] == []
    (shard_result,) = read_shard_results([home / "build/shards"])
    merged = merge([shard_result])
    assert (len(merged.tests), merged.failures) == (2, [])
    (coverage,) = merged.coverage
    assert len(coverage.unhit) < coverage.planned
    assert str(coverage) in text


@pytest.mark.parametrize("fatal", [0, "number"], ids=["one dies", "both die"])
def test_a_worker_that_dies_loses_no_test_silently(tmp_path, workers, fatal):
    """Whether a survivor takes over the dead worker's queue is a race, so either is right."""
    toy = TOY.format(fatal=fatal)
    home, *away = (checkout(tmp_path / name, toy) for name in ("home", "a", "b"))
    status, text = run_pytest(home, *workers(*away), "--shard=1/1", "--max-worker-restart=0")
    assert status == 1, text
    (shard_result,) = read_shard_results([home / "build/shards"])
    failed = [each for each in shard_result.results.values() if each.outcome == "failed"]
    assert failed
    assert all("crashed" in each.message for each in failed)
    lost = [line.removeprefix("LOST ") for line in text.splitlines() if line.startswith("LOST ")]
    assert fatal == 0 or len(lost) >= 5
    assert sorted([*lost, *shard_result.results]) == [
        f"tests/test_toy.py::test_it[{n}]" for n in range(7)
    ]


def test_a_worker_that_dies_is_replaced(tmp_path, workers):
    home, away = (checkout(tmp_path / name, TOY.format(fatal=3)) for name in ("home", "a"))
    status, text = run_pytest(home, *workers(away))
    assert (status, "1 failed, 6 passed" in text, "LOST" in text) == (1, True, False), text


def test_arguments_reach_every_worker_and_none_of_its_tests(tmp_path, workers):
    toy = "import os\ndef test_a(): assert 'PYTEST_ADDOPTS' not in os.environ\ndef test_b(): 1 / 0"
    home, away = (checkout(tmp_path / name, toy) for name in ("home", "a"))
    words = ["tests/test_toy.py", "-k", "not test_b", "--dist=each", "--tx=popen"]
    status, text = run_pytest(home, *words, *workers(away))
    assert (status, "2 passed" in text) == (0, True), text


def test_a_socket_worker_is_refused(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        spec = f"--tx=socket=127.0.0.1:{closed.getsockname()[1]}"
        status, text = run_pytest(checkout(tmp_path, TOY.format(fatal=None)), spec)
    assert (status, "use --tx ssh=" in text) == (pytest.ExitCode.USAGE_ERROR, True), text


def test_a_run_that_ends_early_with_status_0_fails(tmp_path):
    toy = "import pytest\ndef test_a(): pytest.exit(returncode=0)\ndef test_b(): pass"
    status, text = run_pytest(checkout(tmp_path, toy))
    assert (status, "LOST tests/test_toy.py::test_b" in text) == (1, True), text


def test_a_worker_with_other_sources_is_refused(tmp_path, workers):
    home, away = (checkout(tmp_path / str(n), TOY.format(fatal=n)) for n in (8, 9))
    status, text = run_pytest(home, *workers(away))
    assert (status != 0, "are not the controller's" in text) == (True, True), text


def test_shards_merge_into_one_report_only_when_all_are_there(tmp_path, monkeypatch):
    monkeypatch.chdir(checkout(tmp_path, TOY.format(fatal=None)))
    for shard, status, passed in [("1/2", 1, 4), ("2/2", 0, 7)]:
        assert run_pytest(tmp_path, "--shard", shard)[0] == 0
        done = CliRunner().invoke(app, ["merge", "build/shards"])
        assert (done.exit_code, f"{passed} of 7 tests passed" in done.output) == (status, True)
        cases = [*ET.parse("build/junit.xml").iter("testcase")]
        assert (
            sum(case.get("name").startswith("test_it") and not len(case) for case in cases)
            == passed
        )


@pytest.mark.parametrize("count", [1, 3, 11])
def test_every_test_is_in_one_shard_whatever_the_order(count):
    tests = list("jihgfedcba")
    shards = [Shard(number + 1, count) for number in range(count)]
    shares = [shard.share(tests) for shard in shards]
    assert sorted(test for share in shares for test in share) == sorted(tests)
    assert max(map(len, shares)) - min(map(len, shares)) <= 1
    assert shares == [shard.share(sorted(tests)) for shard in shards]


def test_the_tests_of_one_simulation_are_in_one_shard():
    tests = [f"m.py::T::test[{run}:{name}]" for run in ("a", "a2") for name in ("X", "Y", "Z")]
    assert [Shard(number, 2).share(tests) for number in (1, 2)] == [tests[:3], tests[3:]]


@pytest.mark.parametrize("text", ["0/2", "3/2", "2", "1/0", "a/b"])
def test_a_shard_that_there_cannot_be_is_refused(text):
    with pytest.raises(InputError, match="write K/N"):
        Shard.parse(text)


def shard_results(missed=0):
    """Return the results of a whole matrix in two shards. Each run hits different bins."""
    bins = [name for point in UNPAIR.all_points for name in point.names()][missed:]
    suite = [f"matrix::{run}" for run in range(len(matrix(UNPAIR)))]
    results = {
        name: CaseResult(
            "passed", 1, hits=Hits(UNPAIR.name, dict.fromkeys(bins[at :: len(suite)], 1))
        )
        for at, name in enumerate(suite)
    }
    shards = (Shard(1, 2), Shard(2, 2))
    return [
        ShardResult(s, "same", suite, {t: results[t] for t in s.share(suite)}, 0) for s in shards
    ]


def failed(*given):
    return [case.name for case in merge(given).failures]


def test_the_merge_fails_on_each_thing_that_is_missing():
    first, second = shard_results()
    assert failed(first, second) == []
    assert failed(*shard_results(missed=1)) == ["coverage::nc_unpair"]
    assert failed(first) == ["shards::2/2", *second.results]
    assert failed(first, replace(second, status=1)) == ["shards::2/2"]
    rest = dict(second.results)
    name, result = rest.popitem()
    assert failed(first, replace(second, results=rest)) == [name]
    for outcome in ("failed", "skipped"):
        results = rest | {name: replace(result, outcome=outcome)}
        assert failed(first, replace(second, results=results)) == [name]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"shard": Shard(1, 2)}, "given 2 times"),
        ({"shard": Shard(2, 3)}, "different splits"),
        ({"sources": "other"}, "different sources"),
        ({"suite": ["other::test"]}, "different tests"),
    ],
)
def test_results_of_different_runs_are_refused(change, message):
    first, second = shard_results()
    with pytest.raises(InputError, match=message):
        merge([first, replace(second, **change)])


def test_a_result_file_that_is_cut_short_is_refused(tmp_path):
    (tmp_path / "1-of-2.json").write_bytes(
        TypeAdapter(ShardResult).dump_json(shard_results()[0])[:-9]
    )
    with pytest.raises(InputError, match="not the result file"):
        list(read_shard_results([tmp_path]))
