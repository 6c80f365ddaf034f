# SPDX-License-Identifier: Apache-2.0
"""Valid/ready streams of the design, whatever their signals are called."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurocores_tb.env.checks import fail
from neurocores_tb.env.clock import Clocking

Beat = tuple[int, ...]
"""One transfer on a stream: an integer for each of its fields."""

Frame = tuple[Beat, ...]
"""The beats up to and including the one with `last`."""


@dataclass(frozen=True)
class Stream:
    """A valid/ready stream, by the names of its ports. `prefix` goes in front of each name.

    `Stream("s_axis_t", ("data",))` is AXI4-Stream's tdata, tvalid, tready and tlast.
    """

    prefix: str
    fields: tuple[str, ...]
    """The ports that carry data."""
    signed: tuple[str, ...] = ()
    """The fields that are two's complement."""
    valid: str = "valid"
    ready: str = "ready"
    last: str | None = "last"
    """None if there is no such port. Each beat is then a frame."""

    @property
    def ports(self) -> list[str]:
        """The full name of every port."""
        names = (self.valid, self.ready, *self.fields, self.last)
        return [self.prefix + name for name in names if name]


def as_frame(values: ArrayLike) -> Frame:
    """Make a frame from an array [beat, field], or from the values of a stream's only field."""
    array = np.atleast_1d(np.asarray(values, dtype=object))
    return tuple(tuple(map(int, beat)) for beat in array.reshape(len(array), -1))


def known(signal: Any, stage: str | None = None) -> int:
    """Return a signal's bits as an unsigned integer. An X or a Z fails the test."""
    try:
        # The simulator's own text: `signal.value` takes several times as long to wrap it.
        return int(signal._handle.get_signal_val_binstr(), 2)
    except ValueError:
        fail(f"X or Z on {signal._name}: {signal.value}", stage=stage)


def find_port(dut: Any, name: str) -> Any:
    """Return the handle of a port. A name that the design lacks fails the test."""
    try:
        return dut[name]
    except KeyError:
        fail(f"{dut._name} has no port {name!r}; check the names in its Toplevel and Streams")


class Port:
    """The signals of one stream. To cocotbext-axi its fields are together one `tdata`."""

    def __init__(
        self, dut: Any, stream: Stream, clocking: Clocking, stage: str | None = None
    ) -> None:
        def signal(name: str) -> Any:
            return find_port(dut, stream.prefix + name)

        self.dut, self.name = dut, stream.prefix
        self.stage = stage  # takes the blame for an X
        self.clock, self.reset = find_port(dut, clocking.clock), find_port(dut, clocking.reset)
        self.reset_level = clocking.reset_level
        self.valid, self.ready = signal(stream.valid), signal(stream.ready)
        self.last = signal(stream.last) if stream.last else None
        self.fields = [signal(field) for field in stream.fields]
        self._widths = [len(signal) for signal in self.fields]
        self._signed = [field in stream.signed for field in stream.fields]

    def beat(self) -> Beat:
        words = (known(each, self.stage) for each in self.fields)
        fields = zip(words, self._widths, self._signed, strict=True)
        return tuple(
            bits - (1 << width) if signed and bits >> (width - 1) else bits
            for bits, width, signed in fields
        )

    def join(self, beat: Beat) -> int:
        word = 0
        for value, width in reversed(list(zip(beat, self._widths, strict=True))):
            word = (word << width) | (int(value) & ((1 << width) - 1))
        return word

    def __len__(self) -> int:
        return sum(self._widths)

    @property
    def value(self) -> int:
        return self.join(self.beat())

    @value.setter
    def value(self, word: int) -> None:
        for signal, width in zip(self.fields, self._widths, strict=True):
            signal.value = word & ((1 << width) - 1)
            word >>= width

    def axis_bus(self) -> Any:
        signals = {"tdata": self, "tvalid": self.valid, "tready": self.ready}
        if self.last is not None:
            signals["tlast"] = self.last
        return SimpleNamespace(
            _entity=self.dut, _name=self.name, _signals=[], _optional_signals=[], **signals
        )
