# SPDX-License-Identifier: Apache-2.0
"""Counts what a run with learning on gives the core to learn, according to the integer model."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from neurocores.core import Records
from neurocores.errors import InputError
from neurocores_flow.data.cells import counted
from neurocores_tb.shell.batch import Batch


@runtime_checkable
class RefusingModel(Protocol):
    """An integer model that may turn a training sample down."""

    def refused(self, results: Records) -> dict[str, int]:
        """Count, by cause, the training samples that these results show were not learnt."""


@dataclass(frozen=True)
class Learning:
    """Counts of the samples that were learnt from, were refused, or had an unknown label."""

    learnt: int
    refused: dict[str, int]  # by cause
    unknown: int
    changed_words: int
    addresses: list[int]  # of the model's words afterwards, which may be more than before

    @classmethod
    def of(cls, batch: Batch, is_unknown: NDArray[np.bool_]) -> Self:
        model = deepcopy(batch.model)
        before = model.image(batch.build)
        results = model.answer(batch.samples)[~is_unknown]
        after = model.image(batch.build)
        refused = model.refused(results) if isinstance(model, RefusingModel) else {}
        changed = sum(word != before.get(address) for address, word in after.items())
        learnt = len(results) - sum(refused.values())
        return cls(learnt, refused, int(is_unknown.sum()), changed, list(after))

    @property
    def samples(self) -> int:
        return self.learnt + sum(self.refused.values()) + self.unknown

    def require_learnt(self) -> None:
        """Refuse a run in which no sample is learnt from: it would check no learning."""
        if self.learnt:
            return
        counts = {f"refused ({cause})": count for cause, count in self.refused.items()}
        counts["with an unknown label"] = self.unknown
        rows = ", ".join(f"{counted(n, 'row')} {what}" for what, n in counts.items() if n)
        raise InputError(f"nothing is learnt, so --learn has nothing to check: {rows}")
