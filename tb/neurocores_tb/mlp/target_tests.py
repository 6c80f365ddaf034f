# SPDX-License-Identifier: Apache-2.0
"""`nc_mlp` as a regressor: it learns from the targets in a sample."""

from copy import deepcopy
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from neurocores.fixed import Format
from neurocores.frames import NO_LABEL, pack
from neurocores.mlp import MlpBuild
from neurocores_tb.env import Frame, fail, one_bit_off
from neurocores_tb.mlp.tests import MlpTest, holds

_INPUT_LATENCY = 8  # cycles by which a sample has reached the engine


class TargetTest(MlpTest):
    @classmethod
    def fits_in(cls, build: MlpBuild) -> bool:
        return build.targets == 1

    async def load_regressor(self, inputs: int, outputs: int, *, learning: bool = True) -> None:
        layer = self.weights(outputs, inputs)
        await self.load([layer], ["linear"], learning=learning, rate=3, targets=True)

    def frame(self, label: int, targets: ArrayLike | None = None) -> Frame:
        """Return a sample of random features. An even label gets these targets, or random ones."""
        model, rng, one = self.bench.config, self.bench.rng, 1 << self.bench.build.value_frac
        features = rng.integers(-one, one, model.inputs)
        if label % 2:
            return self.bench.frame(pack(model.sample_layout, label=label, features=features))
        if targets is None:
            targets = rng.integers(-one, one, len(model.layers[-1]))
        data = pack(model.training_layout, label=label, targets=targets, features=features)
        return self.bench.frame(data)


class MixedSamples(TargetTest):
    """Samples with and without targets follow each other in every order, at the extreme sizes."""

    async def stimulus(self) -> None:
        build, labels = self.bench.build, [0, 0, 0, NO_LABEL, 0, NO_LABEL, NO_LABEL, NO_LABEL, 0, 0]
        for inputs, outputs in sorted({*product((1, build.inputs), (1, build.outputs))}):
            await self.load_regressor(inputs, outputs)
            await self.run_blocked([self.frame(each) for each in labels])
        await self.load_regressor(1, build.outputs, learning=False)
        self.env.stall(source=0.5)
        await self.env.run([self.frame(each) for each in labels])
        await self.check_model()


class TargetRange(TargetTest):
    """Each bit of a target counts, and a target or an error that is too large saturates."""

    async def stimulus(self) -> None:
        word, value = Format(16), Format(5 + self.bench.build.value_frac)
        await self.load([[[0, 0]]], ["linear"], learning=True, rate=1, targets=True)
        bits = [sign << bit for bit in range(word.width - 1) for sign in (1, -1)]
        # Only an output near the end of its range shows how far a target lies beyond it.
        far = [*[word.max] * 5, value.max + 1, *[word.min] * 9, value.min - 1]
        await self.env.run([self.frame(0, [each]) for each in (*bits, *far)])
        await self.check_model()


class TargetFrames(TargetTest):
    """Only bit 0 of the label says that targets follow, and a wrong length is never learnt."""

    async def stimulus(self) -> None:
        build = self.bench.build
        await self.load_regressor(min(build.inputs, 2), min(build.outputs, 3))
        await self.env.run([self.frame(each) for each in (*one_bit_off(0), *one_bit_off(NO_LABEL))])
        for stall, label in product((0, 0.5), (0, NO_LABEL)):
            self.env.stall(source=stall, sink=stall)
            for beats in range(1, len(self.frame(0)) + 3):
                await self.env.run([self.stretched(self.frame(label), beats), self.frame(0)])
        await self.check_model()


class TargetReset(TargetTest):
    """A reset in each cycle in which a sample with targets comes in leaves nothing behind."""

    async def stimulus(self) -> None:
        await self.load_regressor(1, min(self.bench.build.outputs, 3))
        # Every sample is new, or what the buffers still hold could stand in for it.
        for moment in range(1, len(self.frame(0)) + _INPUT_LATENCY):
            await self.env.send([self.frame(0)])
            await self.env.wait(moment)
            await self.env.reset()
            await self.env.run([self.frame(0)])
        await self.check_model()


class Drift(TargetTest):
    """The core follows a function that has changed, and ends with the weights of `partial_fit`."""

    @classmethod
    def fits_in(cls, build: MlpBuild) -> bool:
        return super().fits_in(build) and holds(build, 2, 4, 2)

    async def stimulus(self) -> None:
        from neurocores.mlp.estimator import MLPRegressor

        build, X = self.bench.build, np.random.default_rng(0).uniform(-1, 1, (80, 2))
        before, after = X @ [[3, 1], [1, -2]], X @ [[1, 2], [2, -1]] + [2, -1]
        estimator = MLPRegressor(hidden=4, weight_w=build.weight_w, value_frac=build.value_frac)
        model = deepcopy(estimator.fit(X, before).model_)
        model.learning = True
        await self.env.load(model)

        async def squared_error() -> float:
            results = await self.exchange(estimator.samples(X[:10]))
            return float(np.mean((estimator.decode(results) - after[:10]) ** 2))

        stale = await squared_error()
        codes = estimator.scaling_.codes(X[10:])
        await self.exchange(estimator.frames(codes, estimator.target_codes(after[10:])))
        if (adapted := await squared_error()) > stale / 10:
            fail(f"the squared error went from {stale:.3f} only to {adapted:.3f}")
        learnt = estimator.partial_fit(X[10:], after[10:]).model_.layers
        for memory, layer in zip(self.bench.memories[1:], learnt, strict=False):
            await self.env.bus.check(memory.image(layer))
