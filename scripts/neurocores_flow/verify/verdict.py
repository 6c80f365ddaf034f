# SPDX-License-Identifier: Apache-2.0
"""Compares a run of the RTL with the integer model, and scores it on the table's targets."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_regressor
from sklearn.metrics import r2_score

from neurocores.classifier import CoreClassifier
from neurocores.core import Records
from neurocores.estimator import CoreEstimator
from neurocores.frames import named_values, unpack
from neurocores.registers import Image
from neurocores_flow.verify.learning import Learning
from neurocores_tb.shell.batch import Batch, Streamed


@dataclass(frozen=True)
class Mismatch:
    row: int  # from 0
    difference: str


@dataclass(frozen=True, eq=False)
class Verdict:
    samples: int
    mismatches: list[Mismatch]  # a missing result is one too
    wrong_words: list[str]  # of the memory read back; a word that was not read is one too
    fault: str | None
    predictions: NDArray[Any]  # the RTL's, of the rows for which it gave one
    targets: NDArray[Any] | None  # of the same rows
    score: float | None
    cycles_per_sample: float | None
    results: Records  # the RTL's; the integer model's stands in for a missing one
    memory: Image  # the words read from the RTL
    learning: Learning | None = None
    made_up: Learning | None = None  # of a second run, if the first changed no word

    @property
    def failure(self) -> str | None:
        """Return the first reason why the run did not pass, or None if it did."""
        if not self.samples:
            return "there was no sample to compare"
        differences = [each.difference for each in self.mismatches] + self.wrong_words
        return self.fault or next(iter(differences), None)

    @property
    def passed(self) -> bool:
        return self.failure is None


def judge(
    estimator: CoreEstimator[Any], batch: Batch, streamed: Streamed, targets: NDArray[Any] | None
) -> Verdict:
    model = deepcopy(batch.model)
    expected, layout = model.answer(batch.samples), model.result_layout
    padding = bytes(-layout.itemsize % (batch.build.data_w // 8))
    actual, answered = expected.copy(), np.ones(len(expected), dtype=bool)
    mismatches = []
    for row, record in enumerate(expected):
        wanted = record.tobytes() + padding
        result = streamed.results[row] if row < len(streamed.results) else b""
        if len(result) != len(wanted):
            answered[row] = False
            length = f"{len(result)} bytes, not {len(wanted)}" if result else "no result"
            mismatches.append(Mismatch(row, length))
        elif result != wanted:
            actual[row] = unpack(layout, result)
            mismatches.append(Mismatch(row, _difference(record, actual[row])))
    if isinstance(estimator, CoreClassifier):
        answered &= actual["label"] < len(estimator.classes_)
    predictions = estimator.decode(actual[answered])
    if model.learning and not model.predicts_while_learning:
        targets = None

    learnt = model.image(batch.build) if batch.read_back else {}
    wrong_words = [
        f"{address:#x}: expected {learnt[address]:#x}, got {'none' if word is None else hex(word)}"
        for address in batch.read_back
        if (word := streamed.memory.get(address)) != learnt[address]
    ]
    extra = "a result that no sample asked for" if len(streamed.results) > len(expected) else None
    score = None if targets is None else _score(estimator, targets, predictions, answered)
    return Verdict(
        len(expected),
        mismatches,
        wrong_words,
        streamed.fault or extra,
        predictions,
        None if targets is None else targets[answered],
        score,
        _cycles(streamed),
        actual,
        streamed.memory,
    )


def _difference(expected: np.void, actual: np.void) -> str:
    got = named_values(actual)
    differences = [
        f"{name}: expected {value}, got {got[name]}"
        for name, value in named_values(expected).items()
        if got[name] != value
    ]
    return "; ".join(differences[:3]) or "the padding of the last beat is not zero"


def _score(
    estimator: CoreEstimator[Any],
    targets: NDArray[Any],
    predictions: NDArray[Any],
    answered: NDArray[np.bool_],
) -> float | None:
    if not is_regressor(estimator):
        return float((predictions == targets[answered]).sum() / len(targets))
    return float(r2_score(targets, predictions)) if answered.all() and len(targets) > 1 else None


def _cycles(streamed: Streamed) -> float | None:
    """Return the mean cycles between results, or the latency if there is only one."""
    if len(streamed.ends) > 1:
        return float(np.diff(streamed.ends).mean())
    return float(streamed.ends[0] - streamed.start) if streamed.ends else None
