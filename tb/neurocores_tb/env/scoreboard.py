# SPDX-License-Identifier: Apache-2.0
"""The predictor and the in-order scoreboard."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from cocotb.triggers import Event
from pyuvm import uvm_analysis_port, uvm_scoreboard, uvm_subscriber

from neurocores_tb.env.bench import Bench, Prediction
from neurocores_tb.env.checks import fail
from neurocores_tb.env.clock import now
from neurocores_tb.env.coverage import sample
from neurocores_tb.env.job import current_job
from neurocores_tb.env.monitor import Transfer
from neurocores_tb.env.plan import HANDSHAKE, PACING, Exchange
from neurocores_tb.env.ports import Frame
from neurocores_tb.env.probes import labelled_values
from neurocores_tb.env.timeline import ResultChecked, SampleTaken, record

_DIFFERENCES_SHOWN = 8


@dataclass(frozen=True)
class Expected:
    sample: Transfer
    prediction: Prediction


class Predictor(uvm_subscriber):
    """Asks the golden model about each frame that the input monitor saw."""

    def build_phase(self) -> None:
        self.bench: Bench[Any, Any] = self.cdb_get("bench")
        self.expected = uvm_analysis_port("expected", self)

    def write(self, transfer: Transfer) -> None:
        prediction = (
            self._record(transfer) if current_job().waves else self.bench.predict(transfer.frame)
        )
        self.expected.write(Expected(transfer, prediction))

    def _record(self, transfer: Transfer) -> Prediction:
        """Predict, and put the values of every stage on the timeline."""
        stages = self.bench.stages(transfer.frame)  # first, as `predict` may change the model
        values = {name: labelled_values(each) for name, each in (stages or {}).items()}
        prediction = self.bench.predict(transfer.frame)
        record(SampleTaken(transfer.start, values, prediction.result))
        return prediction


class Scoreboard(uvm_scoreboard):
    """Compares each result with the oldest prediction, and then counts its coverage."""

    def build_phase(self) -> None:
        self.bench: Bench[Any, Any] = self.cdb_get("bench")
        self.pending: deque[Expected] = deque()
        self.idle = Event()  # set while no result is outstanding
        self.idle.set()
        self.checked: list[tuple[Exchange, Prediction]] = []
        self.results: list[Frame] = []
        self.last_result = 0  # its cycle
        self.on_mismatch: Callable[[str], object] = fail
        self._after_reset = False
        self._queued = 0  # frames in the driver that the design has not yet taken
        export = uvm_subscriber.uvm_AnalysisImp
        self.expected = export("expected", self, self._expect)
        self.queued = export("queued", self, self._queue)
        self.actual = export("actual", self, self._compare)

    @property
    def outstanding(self) -> int:
        """The results still to come, also of frames that the design has not yet taken."""
        return self._queued + len(self.pending)

    def forget(self) -> None:
        """Expect no result for the samples that a reset has cut off."""
        self._after_reset = self.outstanding > 0
        self._queued = 0
        self.pending.clear()
        self.idle.set()

    def _queue(self, frame: Frame) -> None:
        self._queued += 1
        self.idle.clear()

    def _expect(self, expected: Expected) -> None:
        self._queued = max(self._queued - 1, 0)  # a user's own driver need not announce its frames
        self.pending.append(expected)
        self.idle.clear()

    def _compare(self, transfer: Transfer) -> None:
        result = self.bench.collect(transfer.frame)
        if result is None:
            return
        if not self.pending:
            fail(f"a result that no sample asked for: {_brief(result)}")
        expected = self.pending.popleft()
        self.logger.debug("sample %d: expected %s", len(self.results), expected.prediction.result)
        if result != expected.prediction.result:
            self.on_mismatch(self._mismatch(expected, result))
        if not self.outstanding:
            self.idle.set()
        exchange = Exchange(expected.sample, transfer, self.outstanding, self._after_reset)
        self._after_reset = False
        self.checked.append((exchange, expected.prediction))
        self.results.append(result)
        self.last_result = now()
        if current_job().waves:
            record(ResultChecked(self.last_result))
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
