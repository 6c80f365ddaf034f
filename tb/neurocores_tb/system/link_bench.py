# SPDX-License-Identifier: Apache-2.0
"""The bench of `nc_link`. A beat is the ten bits of a byte on the line."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurocores_tb import env as kit
from neurocores_tb.system import link_model as link
from neurocores_tb.system.link_model import LinkModel, packet

STOP_BIT, IDLE = 0x200, 0x3FF

_CYCLES_A_BYTE = 6  # to carry out a request, beside its time on the line


@dataclass(frozen=True, kw_only=True)
class LinkBuild(kit.Build):
    divisor: int = kit.parameter(4, 4, 1_000_000, "cycles of one bit on the UART")
    clock_khz: int = kit.parameter(12_000, 1, 2**24 - 1, "the clock that it reports")


def _point(name: str, meaning: str, *labels: str) -> kit.Point:
    return kit.Point(name, meaning, kit.labelled(*labels))


PACKET = _point(
    "packet",
    "What arrived between two ENDs",
    *("escaped bytes", "the longest", "too long", "too short", "a wrong CRC", "a bad escape"),
)
LINE = _point("line", "What else was on the line", "a glitch", "a low stop bit")
REQUEST = _point(
    "request",
    "What a good packet met",
    *("opening", "opening a stuck link", "not open", "repeated", "while busy", "the longest reply"),
)
COMMAND = _point("command", "A command that was carried out", *(f"command {n}" for n in range(6)))
FAILURE = _point(
    "failure",
    "Why a command failed",
    *("unknown", "cut short", "no room", "refused read", "refused write"),
    *("short result", "long result"),
)
PLAN = (PACKET, LINE, REQUEST, COMMAND, FAILURE)


def on_line(*packets: bytes) -> kit.Frame:
    return tuple((STOP_BIT | (byte << 1), 0) for byte in b"".join(packets))


def read(address: int, words: int = 1) -> bytes:
    return bytes([link.READ, words - 1]) + address.to_bytes(3, "little")


def write(address: int, data: bytes) -> bytes:
    return bytes([link.WRITE, len(data) // 4 - 1]) + address.to_bytes(3, "little") + data


def send(data: bytes, *, last: bool = True) -> bytes:
    return bytes([link.SEND + last, len(data) - 1]) + data


def receive(size: int, *, last: bool = True) -> bytes:
    return bytes([link.RECEIVE + last, size - 1])


OPENING = packet(b"\0")


class LinkBench(kit.Bench[LinkBuild, None]):
    source = kit.Stream("host_", ("bits", "glitch"))
    sink = kit.Stream("reply_", ("bits",))
    latency = 10
    burst = 6

    def __init__(self, build: LinkBuild, rng: np.random.Generator) -> None:
        super().__init__(build, rng)
        self._model, self._number = LinkModel(build.clock_khz), 0

    def request(self, *commands: bytes) -> bytes:
        """Return the packet of a request with a new number."""
        self._number = (self._number + self.draw(0, 100)) % 255 + 1
        return packet(bytes([self._number]) + b"".join(commands))

    def data(self, size: int) -> bytes:
        """Return random bytes, many of which have a meaning in the framing."""
        special = self.rng.choice([0xC0, 0xDB, 0xDC, 0xDD], size)
        plain = self.rng.integers(0, 256, size)
        return bytes(np.where(self.rng.random(size) < 0.3, special, plain).tolist())

    def random_frames(self, count: int) -> list[kit.Frame]:
        frames = [on_line(self.request(self._random_commands())) for _ in range(count)]
        return [on_line(OPENING), *frames[1:]] if count > 1 else frames

    def predict(self, frame: kit.Frame) -> kit.Prediction:
        line = bytes((bits >> 1) & 0xFF for bits, _ in frame if bits & STOP_BIT and bits != IDLE)
        self._model.seen = seen = ["a glitch" for _, glitch in frame if glitch]
        seen += ["a low stop bit" for bits, _ in frame if not bits & STOP_BIT]
        reply = self._model.answer(line)
        cycles = (10 * self.build.divisor + _CYCLES_A_BYTE) * (len(frame) + len(reply))
        covers = [(point, case) for case in set(seen) for point in PLAN]
        return kit.Prediction(kit.as_frame([bits for bits, _ in on_line(reply)]), cycles, covers)

    async def after_reset(self, dut: Any, *, lost: bool) -> None:
        self._model = LinkModel(self.build.clock_khz)

    def _random_commands(self) -> bytes:
        address, size = self.draw(0, 2**22 - 1), self.draw(1, 3)
        if self.draw(0, 1):
            return write(address, self.data(4 * size)) + read(self.draw(0, 2**22 - 1), size)
        sample = send(self.data(size), last=False) + send(self.data(2))
        return sample + receive(1, last=False) + receive(size + 1)
