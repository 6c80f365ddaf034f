# SPDX-License-Identifier: Apache-2.0
"""The bench of `nc_port`. A frame of the kit is a run of bus accesses, and gives their answers."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

from neurocores.registers import WORD_BYTES, register_map
from neurocores_tb import env as kit
from neurocores_tb.system.stand_in import FrontBench

_MAP = register_map("system/nc_port.rdl")
START, DATA, HEAD, STATUS = (
    _MAP[name].address // WORD_BYTES for name in ("start", "data", "head", "status")
)
SIZES = {_MAP[name].address // WORD_BYTES: name for name in ("sample_bytes", "result_bytes")}
RESULT = _MAP.windows["result"].address // WORD_BYTES
BUSY = _MAP["status"].word(busy=1)
NO_SAMPLE, WAITING = 0x20, 0x40  # in `head`
_MAX_BYTES = WORD_BYTES * _MAP.windows["result"].words


@dataclass(frozen=True, kw_only=True)
class PortBuild(kit.Build):
    data_w: int = kit.parameter(32, 8, 2048, "width of `tdata` on both streams", step=8)
    sample_bytes: int = kit.parameter(64, 1, _MAX_BYTES, "the longest sample that the core takes")
    result_bytes: int = kit.parameter(16, 1, _MAX_BYTES, "the bytes of a result that are kept")

    @property
    def result_words(self) -> int:
        return -(-self.result_bytes // WORD_BYTES)

    def beats(self, size: int) -> int:
        return -(-8 * size // self.data_w)


ACCESS = kit.Point(
    "access",
    "What an access met",
    (
        *kit.labelled("the longest sample", "a start of nothing", "a start that is too long"),
        *kit.labelled("a word too many", "no register", "no sample", "a result on its way"),
        *kit.labelled("a result", "no result to read", "beyond RESULT_BYTES"),
        *kit.labelled("a part of a word"),
        kit.Bin(
            "after a result's end",
            "after a result's end".__eq__,
            lambda build: 32 * (build.result_words - 1) >= build.data_w,
        ),
    ),
)

DROPPED = kit.Point(
    "dropped",
    "What a start dropped",
    (
        kit.Bin("a part of a sample", "part".__eq__, lambda build: build.sample_bytes > WORD_BYTES),
        kit.Bin("a whole sample", "whole".__eq__),
        kit.Bin("a result", "result".__eq__),
    ),
)


def write(address: int, word: int) -> kit.Beat:
    return 1, address, word


def read(address: int, *, until_clear: int = 0) -> kit.Beat:
    return 0, address, until_clear


@dataclass
class _State:
    """The port, as a driver knows it."""

    length: int = 0
    written: bytes = b""
    result: bytes | None = None  # once a poll has seen it
    covers: list[kit.Observation] = field(default_factory=list)

    @property
    def open(self) -> bool:
        return len(self.written) < self.length

    @property
    def waiting(self) -> bool:
        return self.length > 0 and not self.open and self.result is None


class PortBench(FrontBench[PortBuild]):
    source = kit.Stream("access_", ("write", "address", "wdata"))
    sink = kit.Stream("answer_", ("error", "rdata"))
    burst = 12
    latency = 2

    def __init__(self, build: PortBuild, rng: np.random.Generator) -> None:
        super().__init__(build, rng)
        self._state = _State()
        self._whole = set[kit.Frame]()  # the samples that the stimulus writes to their end
        self._written, self._taken = Counter[kit.Frame](), Counter[kit.Frame]()

    # Stimulus

    def writes(self, length: int | None = None) -> list[kit.Beat]:
        """Return the accesses that write a random sample."""
        sample = self.rng.bytes(length or kit.size(self.rng, self.build.sample_bytes))
        self._whole.add(self._frame(sample))
        words = (sample[at : at + WORD_BYTES] for at in range(0, len(sample), WORD_BYTES))
        data = (write(DATA, int.from_bytes(word, "little")) for word in words)
        return [write(START, len(sample)), *data]

    def reads(self) -> list[kit.Beat]:
        """Return the accesses that wait for the result, and read all of it."""
        words = (read(RESULT + at) for at in range(self.build.result_words))
        return [read(HEAD, until_clear=WAITING), *words, read(STATUS)]

    def random_frames(self, count: int) -> list[kit.Frame]:
        frames = []
        for _ in range(count):
            abandoned = self.writes() if self.draw(0, 1) else []
            abandoned = abandoned[: self.draw(0, 2 * len(abandoned))]
            frames.append((*abandoned, *self.writes(), *self.reads()))
        return frames

    # The core

    def core_result(self, sample: kit.Frame) -> kit.Frame:
        random, beats = Random(repr(sample)), self.build.beats(self.build.result_bytes)
        beats = random.choice([1, beats, beats + 5, random.randint(1, beats)])
        first, *rest = (random.getrandbits(self.build.data_w) for _ in range(beats))
        return kit.as_frame([first & ~(NO_SAMPLE | WAITING), *rest])

    def core_took(self, sample: kit.Frame) -> None:
        if len(sample) <= self.build.beats(self.build.sample_bytes):
            self._taken[sample] += 1
            if sample not in self._whole:
                kit.fail(f"the core could learn from a frame that nobody wrote: {sample}")

    async def check_state(self, dut: Any) -> None:
        if surplus := self._taken - self._written:
            kit.fail(f"the core got a sample more often than it was written: {min(surplus)}")

    async def after_reset(self, dut: Any, *, lost: bool) -> None:
        self._state = _State()
        self._written.clear()
        self._taken.clear()

    # The model

    def predict(self, frame: kit.Frame) -> kit.Prediction:
        covers = self._state.covers = []
        words = [(self._write if beat[0] else self._read)(*beat[1:]) for beat in frame]
        answers = tuple((int(word is None), word or 0) for word in words)
        # The port moves a byte a cycle at worst, and a poll may wait for two samples.
        sizes = self.build.sample_bytes + self.build.result_bytes + self.build.data_w
        polls = sum(1 for is_write, _, mask in frame if mask and not is_write)
        cycles = 2 * len(frame) + 2 * polls * (sizes + self.core_latency + 8)
        return kit.Prediction(answers, cycles, covers)

    def _write(self, address: int, word: int) -> int | None:
        """Return 0, or None for SLVERR."""
        state = self._state
        if address == START:
            return self._start(word)
        if address != DATA or not state.open:
            self._saw("a word too many" if address == DATA else "no register")
            return None
        state.written = (state.written + word.to_bytes(WORD_BYTES, "little"))[: state.length]
        if not state.open:
            self._written[self._frame(state.written)] += 1
            self._saw("the longest sample", state.length == self.build.sample_bytes)
            self._saw("a part of a word", state.length % WORD_BYTES > 0)
        return 0

    def _start(self, length: int) -> int | None:
        state, fits = self._state, length <= self.build.sample_bytes
        if state.written:
            dropped = "part" if state.open else "whole" if state.waiting else "result"
            state.covers.append((DROPPED, dropped))
        self._saw("a start of nothing", length == 0)
        self._saw("a start that is too long", not fits)
        self._state = _State(length if fits else 0, covers=state.covers)
        return 0 if fits else None

    def _read(self, address: int, until_clear: int) -> int | None:
        """Return the word, or None for SLVERR. A result is there once a poll has waited for it."""
        state = self._state
        if until_clear and state.waiting:
            size, beats = self.build.data_w // 8, self.core_result(self._frame(state.written))
            state.result = b"".join(data.to_bytes(size, "little") for (data,) in beats)
        if address in SIZES:
            return self.build.values()[SIZES[address].upper()]
        if address == STATUS:
            busy = state.waiting or (state.open and len(state.written) > 0)
            return _MAP["status"].word(ready=state.result is not None, open=state.open, busy=busy)
        if address == HEAD and state.result is None:
            self._saw("a result on its way" if state.waiting else "no sample")
            return WAITING if state.waiting else NO_SAMPLE
        index = 0 if address == HEAD else address - RESULT
        if not 0 <= index < _MAP.windows["result"].words:
            self._saw("no register")
            return None
        if state.result is None or index >= self.build.result_words:
            self._saw("no result to read" if state.result is None else "beyond RESULT_BYTES")
            return None
        word = state.result[WORD_BYTES * index :][:WORD_BYTES]
        self._saw("a result" if word else "after a result's end")
        return int.from_bytes(word, "little")

    def _saw(self, label: str, condition: bool = True) -> None:
        if condition:
            self._state.covers.append((ACCESS, label))

    def _frame(self, sample: bytes) -> kit.Frame:
        size = self.build.data_w // 8
        starts = range(0, len(sample), size)
        return kit.as_frame([int.from_bytes(sample[at : at + size], "little") for at in starts])
