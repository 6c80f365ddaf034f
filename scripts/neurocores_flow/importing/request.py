# SPDX-License-Identifier: Apache-2.0
"""What `neurocores import` gives a core's importer, and what it gets back."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

from neurocores.estimator import CoreEstimator
from neurocores_flow.importing.table import Table, Task


class Claim(IntEnum):
    """How well a core suits a graph. The core with the highest claim imports it, or refuses it."""

    NONE = 0
    DEFAULT = 1  # it takes the graphs that no other core claims
    OWN_KIND = 2


@dataclass(frozen=True)
class Request:
    """The command's arguments."""

    model: Path
    table: Table
    labels: str | None = None
    task: Task | None = None
    like: Path | None = None
    max_loss: float = 1.0


@dataclass(frozen=True, eq=False)
class Imported:
    estimator: CoreEstimator[Any]
    summary: tuple[str, ...]  # lines for standard output
    notes: tuple[str, ...]
    fault: str | None  # why the integer model fails the check, if it does
    advice: str  # what to try then
