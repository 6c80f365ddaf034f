# SPDX-License-Identifier: Apache-2.0
"""The slow RTL driver: the cocotb environment, with all of its checks and with waves."""

import pickle
from dataclasses import replace
from pathlib import Path

from neurocores_flow.sim.builds import Notify
from neurocores_flow.sim.outcome import Outcome
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate
from neurocores_tb.shell.batch import BATCH_FILE, STREAMED_FILE, Batch, StreamBatch, Streamed


def stream(
    batch: Batch, request: Request, folder: Path, notify: Notify
) -> tuple[Streamed, Outcome]:
    """Run a batch under cocotb. `folder` is an empty folder in which to pass the batch."""
    (folder / BATCH_FILE).write_bytes(pickle.dumps(batch))
    toplevel = replace(request.toplevel, replay=StreamBatch)
    outcome = simulate(replace(request, toplevel=toplevel, vectors=folder), notify)
    path = outcome.folder / STREAMED_FILE
    streamed = pickle.loads(path.read_bytes()) if path.exists() else Streamed([], 0, [], {})
    fault = next((check.failure for check in outcome.checks if check.failure), None)
    return replace(streamed, fault=fault), outcome
