# SPDX-License-Identifier: Apache-2.0
"""The golden model of `nc_link`, from its protocol, with the stand-in core of its harness."""

import re
import zlib
from collections import deque
from io import BytesIO

END, ESC = b"\xc0", b"\xdb"
BUFFER = 512
VERSION = 1
READ, WRITE, SEND, SEND_LAST, RECEIVE, RECEIVE_LAST = range(6)
GOOD, CLOSED, MALFORMED, REFUSED, LENGTH = range(5)
REFUSED_ADDRESS = 0xFF  # the stand-in refuses each address that ends in this byte

_ADDRESSES, _WORDS = 1 << 22, 1 << 32


def with_crc(contents: bytes) -> bytes:
    return contents + zlib.crc32(contents).to_bytes(4, "little")


def packet(contents: bytes) -> bytes:
    return END + with_crc(contents).replace(ESC, b"\xdb\xdd").replace(END, b"\xdb\xdc") + END


class _FailureError(Exception):
    """A command failed. The arguments are its status and the case."""


class _StuckError(Exception):
    """A command waits for a result that will never come."""


class LinkModel:
    def __init__(self, clock_khz: int) -> None:
        self.seen: list[str] = []  # the cases met, for coverage
        self._identity = bytes([VERSION]) + clock_khz.to_bytes(3, "little")
        self._is_open = self._is_stuck = False
        self._reply = bytearray(1)
        self._word = self._count = 0  # the stand-in's
        self._echo: deque[tuple[int, bool]] = deque()

    def answer(self, line: bytes) -> bytes:
        """Return the one reply to bytes sent with no pause. Later requests find the link busy."""
        reply = b""
        for piece in filter(None, line.split(END)):
            if contents := self._checked(piece):
                if contents[0] and (reply or self._is_stuck):
                    self.seen.append("while busy")
                else:
                    reply = self._request(contents)
        assert reply, "the stimulus gets no reply"
        return reply

    def _checked(self, piece: bytes) -> bytes | None:
        data = piece.replace(b"\xdb\xdc", END).replace(b"\xdb\xdd", ESC)
        faults = {
            "a bad escape": re.search(rb"\xdb(?![\xdc\xdd])", piece),
            "too short": len(data) < 5,
            "a wrong CRC": with_crc(data[:-4]) != data,
            "too long": len(data) > BUFFER,
        }
        if fault := next((name for name, found in faults.items() if found), None):
            self.seen.append(fault)
            return None
        if data != piece:
            self.seen.append("escaped bytes")
        if len(data) == BUFFER:
            self.seen.append("the longest")
        return data[:-4]

    def _request(self, contents: bytes) -> bytes:
        if not contents[0]:
            self.seen.append("opening a stuck link" if self._is_stuck else "opening")
            self._is_open, self._is_stuck = True, False
            self._reply = bytearray([0, *self._identity, GOOD])
            self._word = self._count = 0
            self._echo.clear()
        elif contents[0] == self._reply[0]:
            self.seen.append("repeated")
        else:
            self._reply = bytearray(contents[:1])
            try:
                self._commands(BytesIO(contents[1:]))
                self._reply.append(GOOD)
            except _FailureError as failure:
                self._reply.append(failure.args[0])
                self.seen.append(failure.args[1])
            except _StuckError:
                self._is_stuck = True
                return b""
        if len(self._reply) == BUFFER:
            self.seen.append("the longest reply")
        return packet(bytes(self._reply))

    def _commands(self, request: BytesIO) -> None:
        def take(size: int) -> int:
            if len(data := request.read(size)) < size:
                raise _FailureError(MALFORMED, "cut short")
            return int.from_bytes(data, "little")

        if not self._is_open:
            raise _FailureError(CLOSED, "not open")
        while first := request.read(1):
            if (code := first[0]) > RECEIVE_LAST:
                raise _FailureError(MALFORMED, "unknown")
            count = take(1) + 1
            start = take(3) if code in (READ, WRITE) else 0
            for at in range(count):
                is_last = code % 2 == 1 and at == count - 1
                if code in (READ, WRITE):
                    self._access((start + at) % _ADDRESSES, take(4) if code == WRITE else None)
                elif code in (SEND, SEND_LAST):
                    self._echo.append(((take(1) + self._count) % 256, is_last))
                    self._count += 1
                else:
                    self._receive(is_last=is_last)
            self.seen.append(f"command {code}")

    def _access(self, address: int, word: int | None) -> None:
        if address % 256 == REFUSED_ADDRESS:
            raise _FailureError(REFUSED, "refused read" if word is None else "refused write")
        if word is not None:
            rotated = (self._word << 1) | (self._word >> 31)
            self._word = (rotated + word + address) % _WORDS
            return
        for byte in (self._word ^ address).to_bytes(4, "little"):
            self._need_room()
            self._reply.append(byte)

    def _receive(self, *, is_last: bool) -> None:
        self._need_room()
        if not self._echo:
            raise _StuckError
        byte, ends = self._echo.popleft()
        self._reply.append(byte)
        if ends != is_last:
            raise _FailureError(LENGTH, "short result" if ends else "long result")

    def _need_room(self) -> None:
        if len(self._reply) == BUFFER - 1:
            raise _FailureError(MALFORMED, "no room")
