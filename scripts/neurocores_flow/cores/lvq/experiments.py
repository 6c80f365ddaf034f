# SPDX-License-Identifier: Apache-2.0
"""The LVQ paper's Tables 1 and 2: the cycles and the memory of 64 dimensions by 32 prototypes."""

from dataclasses import replace

from neurocores.lvq.build import LvqBuild
from neurocores.lvq.estimator import LVQClassifier
from neurocores.lvq.model import LvqModel
from neurocores_flow.reports.findings import Findings, Table, counts
from neurocores_flow.reproduce.context import SEED, ExperimentContext
from neurocores_tb.datasets import split

# The paper's figures.
_CLASSES, _PROTOTYPES_PER_CLASS = 2, 16
_MHZ = 25
_MICROSECONDS = 5.12 + 32 * 10.28  # to copy a sample, and to measure each distance
_PROTOTYPE_BITS = 32_768
_BUFFER_BITS = 2 * 1024  # a FIFO and a RAM

_ROWS = 50


def cycles_and_memory(
    context: ExperimentContext, lane_counts: tuple[int, ...] = (1, 16)
) -> Findings:
    digits = split("digits")  # it has the paper's 64 dimensions
    lvq = LVQClassifier(prototypes=_PROTOTYPES_PER_CLASS, epochs=0, random_state=SEED)
    model = lvq.fit(digits.X_train, digits.y_train % _CLASSES).model_
    build = model.smallest_build()
    published = _MICROSECONDS * _MHZ
    cycles = {"paper": published}
    for lanes in lane_counts:
        verdict = context.stream(lvq, replace(build, lanes=lanes), digits.X_test[:_ROWS])
        assert verdict.cycles_per_sample is not None
        cycles[f"RTL, LANES={lanes}"] = verdict.cycles_per_sample
    yield Table(
        "lvq_cycles",
        f"Table 1: a sample of {build.dimensions} dimensions against {build.prototypes} prototypes",
        ("design", "cycles", f"µs at {_MHZ} MHz", "speed"),
        [
            (name, f"{each:,.0f}", f"{each / _MHZ:.1f}", f"{published / each:.1f}")
            for name, each in cycles.items()
        ],
    )
    yield _memory(model, build)


def _memory(model: LvqModel, build: LvqBuild) -> Table:
    prototypes = model.prototypes.size * build.width
    parts = {
        "prototypes": (_PROTOTYPE_BITS, prototypes),
        "two samples": (_BUFFER_BITS, 2 * build.dimensions * build.width),
        "labels and settings": (0, model.stored_bits(build) - prototypes),
    }
    rows = [(name, *counts(*bits)) for name, bits in parts.items()]
    rows.append(("all", *counts(*map(sum, zip(*parts.values(), strict=True)))))
    return Table("lvq_memory", "Table 2: bits of memory", ("for", "paper", "ours"), rows)


EXPERIMENTS = (cycles_and_memory,)
