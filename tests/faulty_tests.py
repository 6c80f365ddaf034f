"""Testbench mistakes that pyuvm or cocotb alone would let pass."""

import os

import pytest

from neurocores_tb.env import BenchTest


class Sound(BenchTest):
    async def stimulus(self):
        await self.env.load(None)
        await self.env.run(self.bench.random_frames(3))


class LogsAnError(Sound):
    async def stimulus(self):
        self.env.scoreboard.logger.error("only a log line")
        await super().stimulus()


class RaisesNoObjection(Sound):
    async def run_phase(self):
        await self.env.started.wait()
        await self.stimulus()


class ChecksNothing(BenchTest):
    async def stimulus(self):
        await self.env.wait(10)


class CannotStart(Sound):
    def __init__(self):
        pass


class Skips(Sound):
    async def stimulus(self):
        pytest.skip("not today")


class EndsTheSimulator(Sound):
    async def stimulus(self):
        os._exit(0)
