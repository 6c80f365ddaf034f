# SPDX-License-Identifier: Apache-2.0
"""The packets of the serial link: SLIP framing (RFC 1055) round the bytes and their CRC-32."""

import re
import zlib

END = b"\xc0"
CRC_BYTES = 4

_ESC, _ESCAPED_END, _ESCAPED_ESC = b"\xdb", b"\xdb\xdc", b"\xdb\xdd"
_BAD_ESCAPE = re.compile(rb"\xdb(?![\xdc\xdd])")


def encode(contents: bytes) -> bytes:
    """Return a packet. Its first END cuts off any noise that came before it."""
    checked = contents + zlib.crc32(contents).to_bytes(CRC_BYTES, "little")
    return END + checked.replace(_ESC, _ESCAPED_ESC).replace(END, _ESCAPED_END) + END


def decode(packet: bytes) -> bytes | None:
    """Return the contents of the bytes up to and including an END, or None if they are damaged."""
    if not packet.endswith(END) or _BAD_ESCAPE.search(packet):
        return None
    checked = packet.strip(END).replace(_ESCAPED_END, END).replace(_ESCAPED_ESC, _ESC)
    contents, crc = checked[:-CRC_BYTES], int.from_bytes(checked[-CRC_BYTES:], "little")
    return contents if contents and zlib.crc32(contents) == crc else None
