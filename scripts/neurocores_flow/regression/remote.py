# SPDX-License-Identifier: Apache-2.0
"""A pytest plugin for a controller whose ssh workers have checkouts of their own.

xdist expects a worker to have nothing: it copies its own pytest into the worker's folder, and
refuses an argument that names a file outside that copy. So the copy is sent to a folder that is
then deleted, and the arguments travel in PYTEST_ADDOPTS.
"""

import os
import shlex
from dataclasses import replace
from typing import Any

import pytest

from neurocores_flow.regression.shard_result import fingerprint

_ARGUMENTS = "PYTEST_ADDOPTS"

# These two run on a worker, before and after xdist's copying.
_LEAVE_CHECKOUT = """
import os, tempfile
channel.send(os.getcwd())
os.chdir(tempfile.mkdtemp())
channel.send(os.getcwd())
"""
_ENTER_CHECKOUT = """
import os, shutil
checkout, scratch, environment = channel.receive()
os.chdir(checkout)
shutil.rmtree(scratch)
os.environ.update(environment)
"""


def has_remote_workers(config: pytest.Config) -> bool:
    specs: list[str] = config.getoption("tx", [])
    if any("socket=" in each for each in specs):
        raise pytest.UsageError(
            "a socket worker runs whatever anyone sends it; use --tx ssh= (see docs/regression.md)"
        )
    return any("ssh=" in each for each in specs)


def check_sources(config: pytest.Config, workerinput: dict[str, Any]) -> None:
    """Refuse a worker with other sources, whose passes would say nothing of the controller's."""
    wanted = workerinput.get("sources")
    if wanted and wanted != fingerprint(config.rootpath):
        raise pytest.UsageError(
            f"the sources of worker {workerinput['workerid']}, in {config.rootpath}, "
            "are not the controller's; bring them up to date"
        )


def forget_arguments(workerinput: dict[str, Any]) -> None:
    """Keep the controller's arguments from any pytest that a test on this worker starts."""
    if "sources" in workerinput:
        del os.environ[_ARGUMENTS]


class RemoteWorkers:
    def __init__(self, config: pytest.Config) -> None:
        self.sources = fingerprint(config.rootpath)
        given = shlex.join(map(str, config.invocation_params.args))
        self.arguments = f"{os.environ.get(_ARGUMENTS, '')} {given}"
        self.folders: dict[str, tuple[str, str]] = {}  # each worker's checkout and scratch folder

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, config: pytest.Config) -> None:
        config.invocation_params = replace(config.invocation_params, args=())

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_newgateway(self, gateway: Any) -> None:
        channel = gateway.remote_exec(_LEAVE_CHECKOUT)
        self.folders[gateway.id] = channel.receive(), channel.receive()
        channel.waitclose()

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        channel = node.gateway.remote_exec(_ENTER_CHECKOUT)
        channel.send((*self.folders[node.gateway.id], {_ARGUMENTS: self.arguments}))
        channel.waitclose()
        node.workerinput["sources"] = self.sources
