# SPDX-License-Identifier: Apache-2.0
"""The environment of a core: the kit's, with an agent on the AXI4-Lite port."""

from typing import Any

from neurocores_tb.env import Env
from neurocores_tb.shell.bench import CoreBench
from neurocores_tb.shell.bus import BusAgent


class CoreEnv(Env):
    bench: CoreBench[Any, Any]

    def build_phase(self) -> None:
        super().build_phase()
        self.bus: BusAgent = BusAgent.create("bus", self)

    def connect_phase(self) -> None:
        super().connect_phase()
        self.bench.bus = self.bus
        self.bus.registers, self.bus.memories = self.bench.registers, self.bench.memories
        self.bus.word_stage = self.bench.word_stage
        self._monitors += self.bus.monitors.values()
        self._inputs += [self.bus.monitors["aw"], self.bus.monitors["ar"]]

    async def finish(self) -> None:
        await super().finish()
        self.bus.check_answers()
