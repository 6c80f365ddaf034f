"""Valid/ready streams of the design, whatever their signals are called."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from neurocores_tb.env.clock import fail

Beat = tuple[int, ...]
Frame = tuple[Beat, ...]


@dataclass(frozen=True)
class Stream:
    """Its signals are the prefix followed by `valid`, `ready`, `last` and each field."""

    prefix: str
    fields: tuple[str, ...]
    signed: tuple[str, ...] = ()
    has_last: bool = True  # if not, each beat is a frame


def known(signal: Any) -> int:
    """A signal's bits, which must be free of X and Z."""
    bits = str(signal.value)
    try:
        return int(bits, 2)
    except ValueError:
        fail(f"X or Z on {signal._name}: {bits}")


class Port:
    """A stream of one design. To cocotbext-axi its fields are together one `tdata`."""

    def __init__(self, dut: Any, stream: Stream) -> None:
        self.dut = dut
        self.name = stream.prefix
        self.valid, self.ready = dut[f"{stream.prefix}valid"], dut[f"{stream.prefix}ready"]
        self.last = dut[f"{stream.prefix}last"] if stream.has_last else None
        self._signals = [dut[stream.prefix + field] for field in stream.fields]
        self._widths = [len(signal) for signal in self._signals]
        self._signed = [field in stream.signed for field in stream.fields]

    def beat(self) -> Beat:
        fields = zip(map(known, self._signals), self._widths, self._signed, strict=True)
        return tuple(bits - (bits >> width - 1 << width) * signed for bits, width, signed in fields)

    def join(self, beat: Beat) -> int:
        word = 0
        for value, width in reversed(list(zip(beat, self._widths, strict=True))):
            word = word << width | value & (1 << width) - 1
        return word

    def __len__(self) -> int:
        return sum(self._widths)

    @property
    def value(self) -> int:
        return self.join(self.beat())

    @value.setter
    def value(self, word: int) -> None:
        for signal, width in zip(self._signals, self._widths, strict=True):
            signal.value = word & (1 << width) - 1
            word >>= width

    def axis_bus(self) -> Any:
        signals = {"tdata": self, "tvalid": self.valid, "tready": self.ready}
        if self.last is not None:
            signals["tlast"] = self.last
        return SimpleNamespace(
            _entity=self.dut, _name=self.name, _signals=[], _optional_signals=[], **signals
        )
