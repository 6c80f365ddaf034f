# SPDX-License-Identifier: Apache-2.0
"""A reset at one moment after another of a short run."""

from neurocores_tb.env.clock import now
from neurocores_tb.env.env import Env
from neurocores_tb.env.ports import Frame


async def sweep_resets(env: Env, frames: list[Frame], *, first: int = 1, stride: int = 1) -> None:
    """Reset the design in each cycle of a run in turn, and each time run the frames again."""
    start = now()
    await env.run(frames)
    for moment in range(first, now() - start, stride):
        await env.send(frames)
        await env.wait(moment)
        await env.reset()
        await env.run(frames)
