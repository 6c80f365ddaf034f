# SPDX-License-Identifier: Apache-2.0
"""The pytest plugin of the regression: its options, its shards and its workers."""

from pathlib import Path

import pytest

from neurocores.errors import InputError
from neurocores_flow.regression.lost_tests import SUITE, LostTestCheck
from neurocores_flow.regression.remote import (
    RemoteWorkers,
    check_sources,
    forget_arguments,
    has_remote_workers,
)
from neurocores_flow.regression.shard_result import RESULTS_DIR
from neurocores_flow.regression.shards import Shard


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("neurocores").addoption
    add("--seeds", type=int, metavar="N", help="run N small random builds in place of each matrix")
    add("--first-seed", type=int, default=1, metavar="S", help="the first of those seeds")
    add("--shard", metavar="K/N", help="run the Kth of N parts, for `neurocores merge`")
    add("--shard-dir", type=Path, default=RESULTS_DIR, metavar="DIR", help="for a shard's results")


def pytest_configure(config: pytest.Config) -> None:
    count, first = config.option.seeds, config.option.first_seed
    if count is not None and count < 1:
        raise pytest.UsageError(f"--seeds is {count}; choose 1 or more")
    if first < 0:
        raise pytest.UsageError(f"--first-seed is {first}; choose 0 or more")
    if hasattr(config, "workerinput"):
        forget_arguments(config.workerinput)
    else:  # only the controller sees every worker's reports
        config.pluginmanager.register(LostTestCheck(config, _shard(config)))
        if has_remote_workers(config):
            config.pluginmanager.register(RemoteWorkers(config))


@pytest.hookimpl(trylast=True)  # after -k, so that what is left is shared evenly
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    check_sources(config, getattr(config, "workerinput", {}))
    if shard := _shard(config):
        config.stash[SUITE] = suite = sorted(item.nodeid for item in items)
        getattr(config, "workeroutput", {})["suite"] = suite
        mine = set(shard.share(suite))
        config.hook.pytest_deselected(items=[each for each in items if each.nodeid not in mine])
        items[:] = [each for each in items if each.nodeid in mine]


def _shard(config: pytest.Config) -> Shard | None:
    try:
        return None if config.option.shard is None else Shard.parse(config.option.shard)
    except InputError as error:
        raise pytest.UsageError(str(error)) from None
