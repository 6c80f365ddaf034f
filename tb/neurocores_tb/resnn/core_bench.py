# SPDX-License-Identifier: Apache-2.0
"""The bench of `nc_resnn`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from neurocores.frames import Status, pack
from neurocores.resnn import Layer, Network, ResnnBuild, ResnnModel
from neurocores_tb.env import Frame, Stages
from neurocores_tb.resnn.core_plan import observe
from neurocores_tb.resnn.networks import Outline, random_layers, random_outlines, widest
from neurocores_tb.resnn.stages import core_stages
from neurocores_tb.resnn.stimulus import input_times
from neurocores_tb.shell import Answer, CoreBench

# These keep a sample quick in a large build, and with SERIAL.
_MAX_RANDOM_SPIKES, _MAX_SERIAL_SPIKES = 48, 2


class ResnnBench(CoreBench[ResnnBuild, ResnnModel]):
    model = ResnnModel
    burst = 4
    latency = 0
    read_cycles = write_cycles = 4

    @property
    def settle_cycles(self) -> int:
        """The core reads the words of its first descriptor, and checks them."""
        return (29 if self.build.forward else 21) + 6

    def layers(self, outlines: Sequence[Outline]) -> list[Layer]:
        return random_layers(self.rng, self.build, outlines)

    def model_of(self, layers: Sequence[Layer], *, trace: bool) -> ResnnModel:
        return ResnnModel(Network(layers, self.build, forward=bool(self.build.forward)), trace)

    def random_config(self) -> ResnnModel:
        layers = self.layers(random_outlines(self.rng, self.build))
        return self.model_of(layers, trace=self.draw(0, 3) > 0)

    def widest_config(self) -> ResnnModel:
        layers = self.layers([widest(self.build)])
        return self.model_of(layers, trace=True)

    def sample(self, times: ArrayLike) -> Frame:
        return self.frame(pack(self.config.sample_layout, times=times))

    def random_sample(self) -> bytes:
        inputs = self.config.network.inputs
        spikes = _MAX_SERIAL_SPIKES if self.build.serial else _MAX_RANDOM_SPIKES
        silent = max(self.rng.choice([0, 0.3, 0.7]), 1 - spikes / inputs)
        return pack(self.config.sample_layout, times=input_times(self.rng, inputs, silent=silent))

    def answer(self, sample: np.void) -> Answer:
        model = self.config
        activities = model.network.run(sample["times"])
        covers = list(observe(self.build, model.network, activities, trace=model.trace))
        timing = model.timing(activities, self.build)
        return Answer(model.results(activities).tobytes(), timing, covers)

    def stages(self, frame: Frame) -> Stages | None:
        if self.damage is not None:
            return {"descriptor fits": [("result", 0)], "status": [("result", Status.NO_MODEL)]}
        return super().stages(frame)

    def sample_stages(self, sample: np.void) -> Stages:
        return core_stages(self.config, self.build, sample["times"])
