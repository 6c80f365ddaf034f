"""Runs inside the simulator: starts Python once, and forks a run for each mutant.

The imports take longer than most mutants live. The fork comes before the design's first
evaluation, so every run starts from the same untouched state.
"""

import gc
import importlib
import os
import sys
from pathlib import Path

from neurocores_flow.sim.outcome import LOG_FILE
from neurocores_tb.env.job import current_job

# cocotb's steps at its start, with ours before the tests.
ENTRY_POINTS = (
    "cocotb.logging:_configure",
    "cocotb._init:init_package_from_simulation",
    f"{__name__}:serve",
    "cocotb.regression:_run_regression",
)
QUEUE = "queue"  # a file with the name of a run's folder on each line
STATUS = "status"  # a file in a run's folder, once it has ended

_IMPORTS = ("cocotb.regression", "pyuvm")
_LATE_IMPORTS = ("sklearn.datasets", "sklearn.model_selection")  # of the tests on real data
_MANY = 10  # runs, of which some will get as far as those tests


def serve() -> None:
    """It returns only in a child. Several of these can share a queue."""
    folders = [Path(name) for name in Path(QUEUE).read_text().split()]
    for name in _IMPORTS + _LATE_IMPORTS * (len(folders) > _MANY):
        importlib.import_module(name)
    current_job().bench.model.registers()
    gc.freeze()  # a collection in a child would copy every page
    for folder in folders:
        try:  # whoever makes the log has the run
            log = os.open(folder / LOG_FILE, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
        except FileExistsError:
            continue
        sys.stdout.flush()
        if not (child := os.fork()):
            os.chdir(folder)
            for stream in (1, 2):
                os.dup2(log, stream)
            return
        os.close(log)
        draft = folder / f"{STATUS}.new"
        draft.write_text(str(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])))
        draft.replace(folder / STATUS)
    os._exit(0)
