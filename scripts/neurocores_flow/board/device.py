# SPDX-License-Identifier: Apache-2.0
"""Opens the serial port of a real board."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

import serial
from serial.tools.list_ports import comports

from neurocores.errors import InputError

_WRITE_TIMEOUT = 20  # seconds; the longest packet takes 9 at the lowest baud rate


@contextmanager
def opened(device: str, baud: int) -> Iterator[serial.Serial]:
    """Yield the port, locked against a second `neurocores run`."""
    try:
        port = serial.Serial(device, baud, exclusive=True, write_timeout=_WRITE_TIMEOUT)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot open the port {device}: {_reason(error)}") from None
    with port:
        yield port


def _reason(error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOENT:
            found = ", ".join(sorted(each.device for each in comports())) or "none"
            return f"there is no such device. This machine's serial ports: {found}"
        case errno.EACCES:
            return "permission denied. On Linux, join the group that owns it, often dialout"
        case errno.EWOULDBLOCK | errno.EBUSY:
            return "another program is using it"
        case int(number):
            return os.strerror(number)
    return f"it is no serial port, or cannot take this baud rate ({error})"
