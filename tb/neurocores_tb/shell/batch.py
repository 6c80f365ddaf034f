# SPDX-License-Identifier: Apache-2.0
"""Streams a user's own samples through a core, for `neurocores verify` to check."""

import pickle
from dataclasses import dataclass
from pathlib import Path

from neurocores.build import CoreBuild
from neurocores.core import CoreModel, Records
from neurocores.registers import Image
from neurocores_tb.env import ReplayTest
from neurocores_tb.shell.base_test import CoreTest

BATCH_FILE = "batch.pickle"
STREAMED_FILE = "streamed.pickle"


@dataclass(frozen=True, eq=False)
class Batch:
    model: CoreModel
    build: CoreBuild
    samples: Records
    read_back: list[int]  # the addresses to read at the end


@dataclass(frozen=True)
class Streamed:
    """The results, their timing and the memory contents from running a batch on the RTL."""

    results: list[bytes]  # in whole beats
    start: int  # the cycle of the first sample's first beat
    ends: list[int]  # that of each result's last beat
    memory: Image
    fault: str | None = None  # any failure other than a mismatch


class StreamBatch(CoreTest, ReplayTest):
    """Streams a batch with every check on, except that a wrong result does not end the run."""

    @classmethod
    def fit(cls, folder: Path) -> CoreBuild:
        return cls.batch(folder).build

    @staticmethod
    def batch(folder: Path) -> Batch:
        batch: Batch = pickle.loads((folder / BATCH_FILE).read_bytes())
        return batch

    async def stimulus(self) -> None:
        batch, scoreboard, memory = self.batch(self.folder), self.env.scoreboard, {}
        scoreboard.on_mismatch = self.logger.warning
        try:
            await self.env.load(batch.model)
            await self.env.run([self.bench.frame(each.tobytes()) for each in batch.samples])
            batch.model.learning = False  # the caller compares what was learnt
            for address in batch.read_back:
                memory[address] = await self.env.bus.read(address)
        finally:
            exchanges = [exchange for exchange, _ in scoreboard.checked]
            streamed = Streamed(
                [self.bench.data(result) for result in scoreboard.results],
                exchanges[0].sample.start if exchanges else 0,
                [exchange.result.end for exchange in exchanges],
                memory,
            )
            Path(STREAMED_FILE).write_bytes(pickle.dumps(streamed))
