# SPDX-License-Identifier: Apache-2.0
"""The module that cocotb imports. It offers exactly the tests of the runner's job."""

import atexit
import gc
import json
import warnings
from pathlib import Path

import cocotb
from cocotb import simtime
from pyuvm import uvm_root

from neurocores_tb.env.base_test import BenchTest
from neurocores_tb.env.coverage import hits
from neurocores_tb.env.job import COVERAGE_FILE, Start, current_job

# Loading a testbench makes many objects and little garbage, so searching them only costs time.
gc.set_threshold(100_000)
atexit.register(gc.freeze)

# cocotbext-axi also supports cocotb 1, through calls that cocotb 2 frowns on.
warnings.filterwarnings("ignore", category=DeprecationWarning, module="cocotbext")


def _offer(test: type[BenchTest]) -> None:
    """As `pyuvm.test`, which is slow to start, since it searches every module for its caller."""

    async def run(_: object) -> None:
        step = 10 ** (15 + simtime.time_precision)
        Start(test.__name__, int(simtime.get_sim_time("step")) * step, step).save()
        try:
            await uvm_root().run_test(test)
        finally:
            Path(COVERAGE_FILE).write_text(json.dumps(hits()))

    run.__doc__ = test.__doc__
    globals()[test.__name__] = cocotb.test(name=test.__name__)(run)


for _test in current_job().tests:
    _offer(_test)
