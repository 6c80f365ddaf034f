# SPDX-License-Identifier: Apache-2.0
"""The host's end of nc_link: a core's bus and streams, in requests that are safe to repeat."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from neurocores.errors import CheckError, InputError
from neurocores.registers import WORD_BYTES, Image
from neurocores_flow.board.packets import CRC_BYTES, END, decode, encode

VERSION = 1
USB_LATENCY = 0.1  # seconds; an FTDI bridge holds bytes back for up to 16 ms
TRIES = 6  # of one request, each with twice the time of the one before

_BUFFER = 512  # bytes, each way
_REQUEST_ROOM = _BUFFER - 1 - CRC_BYTES  # without the number
_REPLY_ROOM = _BUFFER - 2  # without the number and the status
_LONGEST_PACKET = 2 * (_BUFFER + CRC_BYTES) + 2  # with every byte escaped
_PIECE = 240  # bytes of one command, so that two fill a packet
_PACKETS_HEARD = 32  # in one try; it ends the wait on a port that never falls silent
_BITS_A_BYTE = 10
_CYCLES_A_WORD = 100  # far more than a bus access takes


class Code(IntEnum):
    """A command's first byte. An odd stream command ends its frame."""

    READ = 0
    WRITE = 1
    SEND = 2
    SEND_LAST = 3
    RECEIVE = 4
    RECEIVE_LAST = 5


_FAULTS = {
    1: "the board was reset or reprogrammed during the run",
    2: "the board did not understand a request",
    3: "the core refused a bus access",
    4: "the core gave a result of the wrong length",
}


class LinkError(CheckError):
    """The board is silent or cannot be understood, or it could not carry out a request."""


class Port(Protocol):
    """What the link needs of pyserial's `Serial`."""

    @property
    def timeout(self) -> float | None: ...

    @timeout.setter
    def timeout(self, seconds: float | None) -> None: ...

    def write(self, data: bytes, /) -> int | None: ...

    def read_until(self, expected: bytes, size: int) -> bytes: ...


@dataclass(frozen=True)
class _Command:
    request: bytes
    reply_bytes: int = 0
    cycles: int = 0  # an estimate from above


class Link:
    """A session with a board. Opening one resets the core, which keeps its model."""

    def __init__(self, port: Port, baud: int, latency: float = USB_LATENCY) -> None:
        self.repeats = 0  # of requests that got no good reply
        self._port, self._baud, self._latency = port, baud, latency
        self._number = 0
        identity = self._exchange(b"", WORD_BYTES, 0.0)
        if identity[0] != VERSION:
            raise InputError(
                f"the board's link has version {identity[0]}, and this neurocores needs {VERSION}; "
                "make its bitstream again with `neurocores board`"
            )
        self._clock_hz = 1000 * max(int.from_bytes(identity[1:], "little"), 1)

    def read(self, addresses: Iterable[int]) -> Image:
        ordered = sorted(set(addresses))
        commands = (
            _Command(_bus_header(Code.READ, run), WORD_BYTES * len(run), _CYCLES_A_WORD * len(run))
            for run in _runs(ordered)
        )
        data = b"".join(self._run(commands))
        words = (data[at : at + WORD_BYTES] for at in range(0, len(data), WORD_BYTES))
        return {at: int.from_bytes(word, "little") for at, word in zip(ordered, words, strict=True)}

    def write(self, image: Image) -> None:
        def command(run: Sequence[int]) -> _Command:
            words = b"".join(image[at].to_bytes(WORD_BYTES, "little") for at in run)
            return _Command(_bus_header(Code.WRITE, run) + words, 0, _CYCLES_A_WORD * len(run))

        list(self._run(map(command, _runs(sorted(image)))))

    def stream(self, samples: Iterable[bytes], result_bytes: int, cycles: int) -> Iterator[bytes]:
        """Yield the result of each sample. `cycles` is about the most that one takes."""

        def commands() -> Iterator[_Command]:
            for sample in samples:
                for at in range(0, len(sample), _PIECE):
                    piece = sample[at : at + _PIECE]
                    code = Code.SEND if at + _PIECE < len(sample) else Code.SEND_LAST
                    yield _Command(bytes([code, len(piece) - 1]) + piece)
                for at in range(0, result_bytes, _PIECE):
                    size = min(result_bytes - at, _PIECE)
                    code = Code.RECEIVE if at + size < result_bytes else Code.RECEIVE_LAST
                    yield _Command(bytes([code, size - 1]), size, cycles)

        data = b""
        for reply in self._run(commands()):
            data += reply
            while len(data) >= result_bytes:
                yield data[:result_bytes]
                data = data[result_bytes:]

    def _run(self, commands: Iterable[_Command]) -> Iterator[bytes]:
        """Send the commands in as few requests as hold them, and yield each reply's data."""
        request, reply_bytes, cycles = b"", 0, 0
        for each in commands:
            is_full = len(request) + len(each.request) > _REQUEST_ROOM
            if is_full or reply_bytes + each.reply_bytes > _REPLY_ROOM:
                yield self._exchange(request, reply_bytes, cycles / self._clock_hz)
                request, reply_bytes, cycles = b"", 0, 0
            request += each.request
            reply_bytes, cycles = reply_bytes + each.reply_bytes, cycles + each.cycles
        if request:
            yield self._exchange(request, reply_bytes, cycles / self._clock_hz)

    def _exchange(self, request: bytes, reply_bytes: int, seconds: float) -> bytes:
        number, self._number = self._number, self._number % 255 + 1  # 0 only opens a session
        packet = encode(bytes([number]) + request)
        on_wire = len(packet) + 2 * (reply_bytes + CRC_BYTES + 3)
        seconds += self._latency + _BITS_A_BYTE * on_wire / self._baud
        heard = False
        for attempt in range(TRIES):
            self.repeats += attempt > 0
            for received in self._send(packet, seconds * 2**attempt):
                heard = True
                reply = decode(received)
                if reply is None or len(reply) < 2 or reply[0] != number:
                    continue  # damaged, an echo of the opening, or the reply to an earlier request
                if status := reply[-1]:
                    raise LinkError(_FAULTS.get(status, f"the board answered with status {status}"))
                if len(reply) != reply_bytes + 2:
                    raise LinkError(f"the board sent {len(reply) - 2} bytes for {reply_bytes}")
                return reply[1:-1]
        raise LinkError(_no_reply(heard=heard, opening=number == 0))

    def _send(self, packet: bytes, seconds: float) -> Iterator[bytes]:
        """Send a packet, and yield what arrives, cut at each END, until the time has run out."""
        try:
            if self._port.timeout != seconds:
                self._port.timeout = seconds
            self._port.write(packet)
            for _ in range(_PACKETS_HEARD):
                if received := self._port.read_until(END, _LONGEST_PACKET):
                    yield received
                if not received.endswith(END):
                    return
        except OSError as error:  # pyserial's errors are among these
            raise LinkError(f"the port failed during the run: {error}") from None


def _no_reply(*, heard: bool, opening: bool) -> str:
    if not opening:
        what = "every reply was damaged" if heard else "the board went silent"
        return f"{what}: a request was sent {TRIES} times"
    what = "sends bytes, but no reply of a neurocores link" if heard else "is silent"
    return (
        f"the board {what}. Check that it has a bitstream from `neurocores board`, that --port is "
        "its UART and not its programming port, and that --board is the one it was built for"
    )


def _runs(addresses: Sequence[int]) -> Iterator[Sequence[int]]:
    """Cut rising addresses into runs of neighbouring words, each of which fits one command."""
    start = 0
    for end in range(1, len(addresses) + 1):
        is_full = WORD_BYTES * (end - start) == _PIECE
        if is_full or end == len(addresses) or addresses[end] != addresses[end - 1] + WORD_BYTES:
            yield addresses[start:end]
            start = end


def _bus_header(code: Code, run: Sequence[int]) -> bytes:
    return bytes([code, len(run) - 1]) + (run[0] // WORD_BYTES).to_bytes(3, "little")
