"""A pytest plugin for a controller whose workers have checkouts of their own."""

from typing import Any
from unittest import mock

import pytest

from neurocores_flow.regression.ledger import fingerprint


def has_remote_workers(config: pytest.Config) -> bool:
    specs: list[str] = config.getoption("tx", [])
    return any("socket=" in each or "ssh=" in each for each in specs)


def check_sources(config: pytest.Config, workerinput: dict[str, Any]) -> None:
    """On a worker. With other sources, its passes would say nothing of the controller's."""
    wanted = workerinput.get("sources")
    if wanted and wanted != fingerprint(config.rootpath):
        raise pytest.UsageError(
            f"the sources of worker {workerinput['workerid']}, in {config.rootpath}, "
            "are not the controller's; bring them up to date"
        )


class RemoteWorkers:
    def __init__(self, config: pytest.Config) -> None:
        self.sources = fingerprint(config.rootpath)
        if config.option.maxworkerrestart is None and "socket=" in " ".join(config.option.tx):
            # The server dies with its worker, and xdist's call to it would end in a traceback.
            config.option.maxworkerrestart = "0"

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, config: pytest.Config) -> None:
        """xdist would copy pytest into each checkout, and refuse any path outside that copy."""
        session: Any = config.pluginmanager.get_plugin("dsession")
        session.nodemanager.roots = []
        patch = mock.patch("xdist.workermanage.make_reltoroot", lambda roots, args: args)
        patch.start()
        config.add_cleanup(patch.stop)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["sources"] = self.sources
