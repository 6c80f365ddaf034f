"""What lies between the host and a simulated board: a faulty cable, and a pseudo-terminal."""

import os
import select
import threading
import tty
from contextlib import contextmanager

from neurocores_flow.board.packets import END

FAULTS = {
    "lost": lambda data, at: data[:at] + data[at + 1 :],
    "extra": lambda data, at: data[:at] + b"\x55" + data[at:],
    "extra END": lambda data, at: data[:at] + END + data[at:],
    "damaged": lambda data, at: data[:at] + bytes([data[at] ^ (1 << at % 8)]) + data[at + 1 :],
}
_QUIET = 0.02  # simulated seconds, after which a board has no more to say


def unchanged(data):
    return data


def exchange(board, data):
    """Send bytes to a simulated board, and return its reply, if any."""
    board.timeout = _QUIET
    board.write(data)
    start = board.read_until(END, 4096)
    return start and start + board.read_until(END, 4096)


class Cable:
    """A serial port whose `up` and `down` may change each request and each reply."""

    def __init__(self, board, up=unchanged, down=unchanged):
        self.board, self.up, self.down = board, up, down
        self.timeout, self._waiting = None, b""

    def carry(self, request):
        reply = exchange(self.board, self.up(request))
        return reply and self.down(reply)

    def write(self, data):
        self._waiting += self.carry(data)

    def read_until(self, expected, size):
        first, end, self._waiting = self._waiting.partition(expected)
        return first + end


def once(fault, at):
    """Return a change that spoils only the first packet that it meets."""
    faults = [lambda data: FAULTS[fault](data, at % len(data))]
    return lambda data: faults.pop()(data) if faults else data


@contextmanager
def terminal(carry):
    """Yield the device of a new pseudo-terminal, whose far end answers each packet by `carry`."""
    far, near = os.openpty()
    tty.setraw(near)
    stop = threading.Event()

    def serve():
        request = b""
        while not stop.is_set():
            if select.select([far], [], [], 0.05)[0]:
                request += os.read(far, 4096)
            while (end := request.find(END, 1) + 1) > 0:
                os.write(far, carry(request[:end]))
                request = request[end:]

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield os.ttyname(near)
    finally:
        stop.set()
        thread.join()
        os.close(far)
        os.close(near)
