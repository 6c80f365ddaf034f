# SPDX-License-Identifier: Apache-2.0
"""Drives the signals of the input stream. It sleeps while its beat waits, to wake no Python."""

from collections import deque
from collections.abc import Callable, Sequence
from random import Random

import cocotb
from cocotb.triggers import Event, RisingEdge

from neurocores_tb.env.ports import Port, known


class StreamSource:
    """Sends frames of words back to back. A reset of the design drops the frame that has begun.

    A design must ignore the data and `last` while `valid` is low, so both are then random.
    """

    def __init__(self, port: Port, noise: Random) -> None:
        self.stalls: Callable[[], bool] = lambda: False  # asked in each cycle that may offer a beat
        self._port, self._noise = port, noise
        self._frames: deque[Sequence[int]] = deque()
        self._queued = Event()
        self._withdraw()
        cocotb.start_soon(self._follow_reset())

    def send(self, words: Sequence[int]) -> None:
        """Queue a frame, as a word of the port for each beat."""
        self._frames.append(words)
        self._queued.set()

    def empty(self) -> bool:
        """Return whether every frame has at least begun."""
        return not self._frames

    def clear(self) -> None:
        """Drop the frames that have not begun."""
        self._frames.clear()

    async def _follow_reset(self) -> None:
        active = self._port.reset_level
        await self._reset_at(active)
        while True:
            self._withdraw()
            await self._reset_at(1 - active)
            sending = cocotb.start_soon(self._send_frames())
            await self._reset_at(active)
            sending.cancel()

    async def _reset_at(self, level: int) -> None:
        while self._port.reset.value != level:
            await self._port.reset.value_change

    async def _send_frames(self) -> None:
        edge = RisingEdge(self._port.clock)
        while True:
            await edge
            while self._frames:
                await self._send_frame(self._frames.popleft())
            self._withdraw()
            self._queued.clear()
            await self._queued.wait()

    async def _send_frame(self, words: Sequence[int]) -> None:
        """Run from a rising edge to the one at which the last beat is taken."""
        port, edge = self._port, RisingEdge(self._port.clock)
        for number, word in enumerate(words, 1):
            while self.stalls():
                self._withdraw()
                await edge
            self._drive(word, valid=1, last=int(number == len(words)))
            await edge
            while not known(port.ready):
                await port.ready.value_change
                await edge

    def _withdraw(self) -> None:
        noise = self._noise.getrandbits
        self._drive(noise(len(self._port)), valid=0, last=noise(1))

    def _drive(self, word: int, *, valid: int, last: int) -> None:
        port = self._port
        port.value, port.valid.value = word, valid
        if port.last is not None:
            port.last.value = last
