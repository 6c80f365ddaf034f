# SPDX-License-Identifier: Apache-2.0
"""The tests of a core whose learning the parameter `LEARN` can leave out."""

from dataclasses import replace
from typing import Any

from neurocores_tb.shell.base_test import CoreTest


class LearningTest(CoreTest):
    """The base of a test that switches learning on."""

    @classmethod
    def applies(cls, build: Any) -> bool:
        return bool(build.learn) and cls.fits_in(build)

    @classmethod
    def fits_in(cls, build: Any) -> bool:
        """Return False for a build that is too small for this test."""
        return True


class LearningLeftOut(CoreTest):
    """With `LEARN=0` labels change nothing, and a model with learning on is "no model"."""

    @classmethod
    def applies(cls, build: Any) -> bool:
        return not build.learn

    async def stimulus(self) -> None:
        await self.env.load(self.bench.widest_config())
        await self.env.run(self.bench.random_frames(8))
        await self.check_model()
        eager = replace(self.bench.config, learning=True)
        words, held = eager.image(replace(self.bench.build, learn=1)), self.bench.held()
        await self.expect_no_model([{at: word for at, word in words.items() if word != held[at]}])
