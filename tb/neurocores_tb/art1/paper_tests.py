# SPDX-License-Identifier: Apache-2.0
"""The tests of `nc_art1` on the paper's task, and on real rows."""

from copy import copy
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import neurocores
from neurocores.art1 import Art1Build, Art1Model
from neurocores.art1.fonts import FONTS
from neurocores_tb.art1.base import Art1Test
from neurocores_tb.art1.plan import LEARNT, holds
from neurocores_tb.datasets import split
from neurocores_tb.env import Frame, expect, fail, sample

_DIGITS, _PIXELS = FONTS["round"].shape
_FROZEN_CYCLES = 1
_LEARNING_CYCLES = 16
_REAL_ROWS = 60


class Glyphs(Art1Test):
    """Both fonts: ten digits apart at 0.875 preloaded and at 0.9375 learnt; merged at 0.625."""

    @classmethod
    def fits_in(cls, build: Art1Build) -> bool:
        return holds(_PIXELS, _DIGITS)(build)

    async def stimulus(self) -> None:
        for digits in FONTS.values():
            await self.load(digits, 0.875)
            await self.present(digits, category=range(_DIGITS))
            if self.bench.build.complement:
                empty = np.zeros((0, 2 * _PIXELS))
                await self.load(empty, 0.9375, learning=True, complement=True)
                shuffled = self.bench.rng.permutation(digits)
                await self.present([*shuffled, *shuffled], category=[*range(_DIGITS)] * 2)
                await self.load(empty, 0.625, learning=True, complement=True)
                if len(set((await self.present(digits))["category"])) == _DIGITS:
                    fail("no digits merged at a vigilance of 0.625")


class PaperSpeed(Art1Test):
    """At 45 by 10, fully parallel: a pattern a cycle when frozen, and at most 16 when learning."""

    @classmethod
    def fits_in(cls, build: Art1Build) -> bool:
        return replace(build, complement=1) == Art1Build()

    def frames(self, count: int, labels: ArrayLike = 0) -> list[Frame]:
        samples = self.bench.config.samples(np.resize(FONTS["round"], (count, _PIXELS)), labels)
        return [self.bench.frame(each.tobytes()) for each in samples]

    async def stimulus(self) -> None:
        font, classes = FONTS["round"], np.arange(_DIGITS)
        await self.load(font, 0.875)
        await self.expect_rate(self.frames(100), _FROZEN_CYCLES)
        await self.load(font[:0], 0.75, learning=True)
        await self.expect_rate(self.frames(30), _LEARNING_CYCLES)
        # Each digit is a new class, so the best template so far has a wrong label.
        await self.load(font[:0], 0, learning=True, supervised=True)
        passes, model = [], copy(self.bench.config)
        for each in model.samples(font, classes)[:, None]:
            passes.append(model.search(each).passes)
            model.answer(each)
        await self.expect_rate(self.frames(_DIGITS, classes), max(passes) * _LEARNING_CYCLES)


class RealRows(Art1Test):
    """After a stream of digits or iris rows, the memory equals that of `partial_fit`."""

    @classmethod
    def fits_in(cls, build: Art1Build) -> bool:
        return holds(4)(build)

    async def stimulus(self) -> None:
        build = self.bench.build
        data = split("digits" if build.inputs >= 128 else "iris")
        X, y = data.X_train[:_REAL_ROWS], data.y_train[:_REAL_ROWS]
        sizes = {"categories": build.categories, "levels": min(build.inputs // X.shape[1] + 1, 12)}
        estimators = [neurocores.ART1(complement=bool(build.complement), vigilance=0.7, **sizes)]
        if build.complement:
            estimators.append(neurocores.ARTMAPClassifier(**sizes))
        for estimator in estimators:
            learnt: Art1Model = estimator.partial_fit(X, y).model_
            blank = replace(learnt, templates=learnt.templates[:0], labels=learnt.labels[:0])
            await self.env.load(replace(blank, learning=True))
            codes = estimator.scaling_.codes(X)
            await self.exchange(estimator.frames(codes, y if learnt.supervised else None))
            mode = {"supervised": learnt.supervised, "complement": learnt.complement}
            await self.write("settings.mode", learning=False, **mode)
            self.bench.config.learning = False
            await self.env.bus.check(learnt.image(build))
            results = await self.exchange(estimator.samples(data.X_test[:10]))
            wanted = estimator.predict(data.X_test[:10]).tolist()
            expect("the predictions", estimator.decode(results).tolist(), wanted)
        sample(LEARNT, "from real rows")
