# SPDX-License-Identifier: Apache-2.0
"""`nc_mlp` learns real problems, from random weights."""

from copy import deepcopy
from itertools import pairwise

import numpy as np

from neurocores.fixed import Ints
from neurocores.mlp import MlpBuild
from neurocores.mlp.initial import random_layer
from neurocores.mlp.problems import LETTERS, XOR
from neurocores_tb.datasets import split
from neurocores_tb.env import expect, fail
from neurocores_tb.mlp.tests import MlpTest, holds

_MAX_EPOCHS = 150


def _default_widths(build: MlpBuild) -> bool:
    """Return whether the build has the default widths, at which convergence is required."""
    return (build.weight_w, build.value_frac) == (MlpBuild.weight_w, MlpBuild.value_frac)


class ProblemTest(MlpTest):
    async def learn(self, rows: Ints, labels: list[int], sizes: list[int], rate: int) -> None:
        """Train the core until its own predictions are right.

        The initial weights ignore the run's seed, since a few lead to a local minimum.
        """
        random, build = np.random.RandomState(0), self.bench.build
        layers = [random_layer(random, *pair, build.weight_w) for pair in pairwise(sizes)]
        await self.load(layers, ["sigmoid"] * len(layers), learning=True, rate=rate)
        codes = rows << build.value_frac
        if (await self.run(codes))["label"].tolist() == labels:
            fail("the random weights are right already")
        for epoch in range(_MAX_EPOCHS):
            outputs = (await self.run(codes, labels))["outputs"]
            if ((outputs > 0) == (np.arange(sizes[-1]) == np.c_[labels])).all():
                self.logger.info(f"every output had its sign after {epoch} epochs")
                break
        expect("the classes", (await self.run(codes))["label"].tolist(), labels)


class EveryUpdate(MlpTest):
    """After each update of a short run, every weight read back is the integer model's."""

    async def stimulus(self) -> None:
        build = self.bench.build
        limits = [build.inputs, *[build.hidden] * (build.layers - 1), build.outputs]
        model = self.bench.sized([min(each, 5) for each in limits], learning=True)
        model.activations = ("sigmoid",) * build.layers
        await self.env.load(model)
        for label in range(5):
            rows = self.bench.rng.integers(-(1 << build.value_frac), 1, (1, model.inputs))
            await self.run(rows, label % 2)
            await self.check_model()


class Xor(ProblemTest):
    """A 2-4-2 network learns XOR."""

    @classmethod
    def fits_in(cls, build: MlpBuild) -> bool:
        return holds(build, 2, 4, 2) and _default_widths(build)

    async def stimulus(self) -> None:
        await self.learn(XOR, [0, 1, 1, 0], [2, 4, 2], rate=2)


class Letters(ProblemTest):
    """Three layers learn the paper's A, I and E on 24 pixels."""

    @classmethod
    def fits_in(cls, build: MlpBuild) -> bool:
        return holds(build, 24, 6, 5, 3) and _default_widths(build)

    async def stimulus(self) -> None:
        await self.learn(LETTERS, [0, 1, 2], [24, 6, 5, 3], rate=2)


class DigitsEpoch(MlpTest):
    """After a whole epoch of digits, every weight read back is that of `partial_fit`."""

    slow = True

    @classmethod
    def fits_in(cls, build: MlpBuild) -> bool:
        return holds(build, 64, 32, 10)

    async def stimulus(self) -> None:
        from neurocores.mlp.estimator import MLPClassifier

        build, data = self.bench.build, split("digits")
        estimator = MLPClassifier(epochs=0, weight_w=build.weight_w, value_frac=build.value_frac)
        model = deepcopy(estimator.fit(data.X_train, data.y_train).model_)
        model.learning = True
        await self.env.load(model)
        samples = estimator.frames(estimator.scaling_.codes(data.X_train), data.y_train)
        for sample in samples:  # one at a time, since a waiting sample wakes Python every cycle
            await self.exchange(np.array([sample]))
        learnt = estimator.partial_fit(data.X_train, data.y_train).model_.layers
        for memory, layer in zip(self.bench.memories[1:], learnt, strict=False):
            await self.env.bus.check(memory.image(layer))
