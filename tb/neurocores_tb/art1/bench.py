# SPDX-License-Identifier: Apache-2.0
"""The bench of `nc_art1`."""

from copy import copy
from math import gcd

import numpy as np

from neurocores.art1 import Art1Build, Art1Model, timing
from neurocores.art1.build import row_pieces
from neurocores.art1.search import FULL_VIGILANCE, Bits
from neurocores.frames import NO_LABEL, Status
from neurocores_tb.art1 import probes
from neurocores_tb.art1.plan import POINTS, Seen
from neurocores_tb.env import Frame, Stages, size
from neurocores_tb.shell import Answer, CoreBench

_MAX_RANDOM_TEMPLATES = 24  # keeps loading quick in a large build
_LABELS = (0, 1, 0x8000, 0xFFFE, NO_LABEL)  # few, so that they often agree


class Art1Bench(CoreBench[Art1Build, Art1Model]):
    model = Art1Model
    burst = 16
    read_cycles, write_cycles = 7, 3
    settle_cycles = 5
    partly_loaded = False  # the core lacks some of the model's templates

    @property
    def latency(self) -> int:
        return timing.latency(self.build)

    def bits(self, rows: int, columns: int) -> Bits:
        """Return random bits, with a different density in each row."""
        return np.asarray(self.rng.random((rows, columns)) < self.rng.random((rows, 1)))

    def random_model(self, inputs: int, categories: int, committed: int) -> Art1Model:
        complement = bool(self.draw(0, self.build.complement))
        templates = self.bits(committed, inputs)
        if complement:
            templates = np.hstack([templates, ~templates & ~self.bits(committed, inputs)])
        return Art1Model(
            inputs=inputs,
            categories=categories,
            vigilance=self.draw(0, FULL_VIGILANCE),
            complement=complement,
            supervised=bool(self.draw(0, 1)),
            learning=bool(self.draw(0, 1) and self.build.learn),
            templates=templates,
            labels=self.rng.choice(_LABELS, committed),
        )

    def random_config(self) -> Art1Model:
        build = self.build
        inputs = size(self.rng, build.inputs) if self.draw(0, 1) else self.draw(1, build.inputs)
        categories = self.draw(1, min(build.categories, _MAX_RANDOM_TEMPLATES))
        return self.random_model(inputs, categories, self.draw(0, categories))

    def widest_config(self) -> Art1Model:
        model = self.random_model(self.build.inputs, self.build.categories, committed=1)
        model.learning = bool(self.build.learn)
        return model

    @classmethod
    def preloaded(cls, build: Art1Build) -> Art1Model:
        """Return a model with data in every RAM, and in more than one group."""
        committed = min(build.categories, build.lanes + 1)
        bench = cls(build, np.random.default_rng(0))
        model = bench.random_model(build.inputs, build.categories, committed)
        model.complement = bool(build.complement)
        model.templates = bench.rng.random((committed, model.bits)) < 0.5
        return model

    def random_sample(self) -> bytes:
        """Return a noisy copy of a template, or sometimes random bits. Padding is random too."""
        model = self.config
        pattern = self.bits(1, 8 * model.sample_layout["pattern"].itemsize)[0]
        if model.committed and self.draw(0, 3):
            noise = self.rng.random(model.inputs) < self.rng.choice([0, 0.05, 0.2])
            template = model.templates[self.draw(0, model.committed - 1)]
            pattern[: model.inputs] = template[: model.inputs] ^ noise
        sample = np.zeros((), model.sample_layout)
        sample["label"] = self.rng.choice(_LABELS)
        sample["pattern"] = np.packbits(pattern, bitorder="little")
        return sample.tobytes()

    def answer(self, sample: np.void) -> Answer:
        samples, before = np.array([sample]), copy(self.config)
        search = before.search(samples)
        seen = Seen(self.build, before, before.coded(samples)[0, : before.inputs], search)
        cycles = timing.sample_timing(self.build, before.inputs, search)
        result = self.config.answer(samples).tobytes()
        return Answer(result, cycles, [(point, seen) for point in POINTS])

    def refusal_latency(self, frame: Frame) -> int:
        """A refused frame is searched in one group. With no model, a row is one slice."""
        build = self.build
        slices = row_pieces(self.config.inputs, build.slice_w) if self.damage is None else 1
        chunk_bytes = gcd(build.data_w, build.slice_w) // 8
        widest = self.frame(bytes(row_pieces(build.inputs, 8)))
        after_intake = self.latency - self.intake(widest, chunk_bytes).latency
        return self.intake(frame, chunk_bytes).latency + after_intake + slices

    def refusal_stages(self, status: Status) -> Stages:
        return probes.refusal_stages(status)

    def sample_stages(self, sample: np.void) -> Stages:
        return {} if self.partly_loaded else probes.stages(self.build, self.config, sample)
