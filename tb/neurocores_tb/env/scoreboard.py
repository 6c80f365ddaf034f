"""The predictor and the in-order scoreboard."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from cocotb.triggers import Event
from pyuvm import uvm_analysis_port, uvm_component, uvm_scoreboard, uvm_subscriber

from neurocores_tb.env.bench import Bench, Prediction
from neurocores_tb.env.clock import fail, now
from neurocores_tb.env.coverage import sample
from neurocores_tb.env.monitor import Transfer
from neurocores_tb.env.plan import HANDSHAKE, PACING, Exchange
from neurocores_tb.env.ports import Frame

_DIFFERENCES_SHOWN = 8


@dataclass(frozen=True)
class Expected:
    sample: Transfer
    prediction: Prediction


class Predictor(uvm_subscriber):
    """Asks the integer model about each frame that the input monitor saw."""

    def __init__(self, name: str, parent: uvm_component, bench: Bench[Any, Any]) -> None:
        super().__init__(name, parent)
        self.bench = bench
        self.expected = uvm_analysis_port("expected", self)

    def write(self, transfer: Transfer) -> None:
        self.expected.write(Expected(transfer, self.bench.predict(transfer.frame)))


class Scoreboard(uvm_scoreboard):
    def __init__(self, name: str, parent: uvm_component, bench: Bench[Any, Any]) -> None:
        super().__init__(name, parent)
        self.bench = bench
        self.pending: deque[Expected] = deque()
        self.owed = 0  # results still to come, also of frames that the design has not yet taken
        self.settled = Event()
        self.settled.set()
        self.checked: list[tuple[Exchange, Prediction]] = []
        self.results: list[Frame] = []
        self.last_result = 0  # its cycle
        self.on_mismatch: Callable[[str], object] = fail
        self._after_reset = False
        export = uvm_subscriber.uvm_AnalysisImp
        self.expected = export("expected", self, self.pending.append)
        self.actual = export("actual", self, self._compare)

    def owe(self, results: int) -> None:
        self.owed += results
        if self.owed:
            self.settled.clear()
        else:
            self.settled.set()

    def forget(self) -> None:
        """At a reset, which loses the samples inside."""
        self._after_reset = self.owed > 0
        self.pending.clear()
        self.owe(-self.owed)

    def _compare(self, transfer: Transfer) -> None:
        result = self.bench.collect(transfer.frame)
        if result is None:
            return
        if not self.pending:
            fail(f"a result that no sample asked for: {_brief(result)}")
        expected = self.pending.popleft()
        if result != expected.prediction.result:
            self.on_mismatch(self._mismatch(expected, result))
        self.owe(-1)
        exchange = Exchange(expected.sample, transfer, self.owed, self._after_reset)
        self._after_reset = False
        self.checked.append((exchange, expected.prediction))
        self.results.append(result)
        self.last_result = now()
        for point, observed in [(HANDSHAKE, exchange), (PACING, exchange)]:
            sample(point, observed)
        for point, observed in expected.prediction.covers:
            sample(point, observed)

    def _mismatch(self, expected: Expected, result: Frame) -> str:
        wanted = expected.prediction.result
        want, got = self.bench.fields(wanted), self.bench.fields(result)
        lines = [
            f"{name}: expected {value}, got {got[name]}"
            for name, value in want.items()
            if got.get(name, value) != value
        ]
        if len(wanted) != len(result):
            lines.insert(0, f"beats: expected {len(wanted)}, got {len(result)}")
        lines = lines[:_DIFFERENCES_SHOWN] or [f"expected {_brief(wanted)}, got {_brief(result)}"]
        lines.append(f"the sample's beats: {_brief(expected.sample.frame)}")
        return "\n  ".join([f"wrong result for sample {len(self.results)}", *lines])


def _brief(frame: Frame) -> str:
    return shorten(", ".join(str(beat[0] if len(beat) == 1 else beat) for beat in frame), 240)
