# SPDX-License-Identifier: Apache-2.0
"""The module that cocotb imports. It offers exactly the tests of the runner's job."""

import atexit
import gc
import warnings

import cocotb
from pyuvm import uvm_root

from neurocores_tb.env.base_test import BenchTest
from neurocores_tb.env.job import current_job

# Loading a testbench makes many objects and little garbage, so searching them only costs time.
gc.set_threshold(100_000)
atexit.register(gc.freeze)

# cocotbext-axi also supports cocotb 1, through calls that cocotb 2 frowns on.
warnings.filterwarnings("ignore", category=DeprecationWarning, module="cocotbext")


def _offer(test: type[BenchTest]) -> None:
    """As `pyuvm.test`, which is slow to start, since it searches every module for its caller."""

    async def run(_: object) -> None:
        await uvm_root().run_test(test)

    run.__doc__ = test.__doc__
    globals()[test.__name__] = cocotb.test(name=test.__name__)(run)


for _test in current_job().tests:
    _offer(_test)
