"""The bench of `nc_resnn`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neurocores.frames import Status, pack
from neurocores.registers import Image, Memory, RegisterMap
from neurocores.resnn import Layer, Network, ResnnBuild
from neurocores.resnn.frames import BAD_RESULT, result_frame, result_layout, sample_layout
from neurocores.resnn.image import memories, memory_image, registers
from neurocores.resnn.timing import sample_cycles
from neurocores_tb.env.core_bench import Answer, CoreBench
from neurocores_tb.env.ports import Frame
from neurocores_tb.resnn.core_plan import RESULT, observe
from neurocores_tb.resnn.networks import Outline, random_layers, random_outlines
from neurocores_tb.resnn.stimulus import input_times

_MOST_RANDOM_SPIKES = 48  # keeps a sample quick in a large build


@dataclass(frozen=True)
class Setup:
    network: Network
    trace: bool = True
    damage: Image = field(default_factory=dict)  # descriptor words that the build cannot run


class ResnnBench(CoreBench[ResnnBuild, Setup]):
    burst = 4
    latency = 0

    @property
    def registers(self) -> RegisterMap:
        return registers()

    @property
    def memories(self) -> list[Memory]:
        return memories(self.build)

    @property
    def sample_layout(self) -> np.dtype[np.void]:
        return sample_layout(self.setup.network)

    @property
    def result_layout(self) -> np.dtype[np.void]:
        return result_layout(self.setup.network, trace=self.setup.trace)

    def image(self, setup: Setup) -> Image:
        options = self.registers.image("options", trace=setup.trace)
        return memory_image(setup.network, self.build) | options | setup.damage

    def layers(self, outlines: Sequence[Outline]) -> list[Layer]:
        return random_layers(self.rng, self.build, outlines)

    def random_setup(self) -> Setup:
        layers = self.layers(random_outlines(self.rng, self.build))
        return Setup(Network(layers, self.build), trace=self.draw(0, 3) > 0)

    def widest_setup(self) -> Setup:
        return Setup(Network(self.layers([Outline(self.build.synapses)]), self.build))

    def sample(self, times: ArrayLike) -> Frame:
        return self.frame(pack(self.sample_layout, times=times))

    def random_sample(self) -> bytes:
        inputs = self.setup.network.inputs
        silent = max(self.rng.choice([0, 0.3, 0.7]), 1 - _MOST_RANDOM_SPIKES / inputs)
        return pack(self.sample_layout, times=input_times(self.rng, inputs, silent=silent))

    def answer(self, sample: np.void) -> Answer:
        network, trace = self.setup.network, self.setup.trace
        activities = network.run(sample["times"])
        cycles = sample_cycles(network, activities, self.build, trace=trace)
        if self.setup.damage:
            return Answer(self.refuse(Status.NO_MODEL).result, cycles, [(RESULT, "no model")])
        covers = list(observe(self.build, network, activities, trace=trace))
        return Answer(result_frame(network, activities, trace=trace), cycles, covers)

    def refuse(self, status: Status) -> Answer:
        return Answer(pack(BAD_RESULT, status=status), self.sample_layout.itemsize)
