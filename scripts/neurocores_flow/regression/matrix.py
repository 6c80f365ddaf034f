# SPDX-License-Identifier: Apache-2.0
"""The fixed runs of the regression, and their functional coverage taken together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from neurocores_flow.regression.shard_result import Hits
from neurocores_flow.sim.designs import build_dir_of
from neurocores_flow.sim.request import SIMULATORS, Request
from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.env import Configuration, Toplevel


def matrix(toplevel: Toplevel) -> list[Request]:
    """Return every run of a toplevel in the regression."""
    simulators = SIMULATORS[toplevel.language]
    request = partial(Request, toplevel=toplevel, build_dir=build_dir_of(toplevel))
    runs = [
        request(simulator=simulator, build=each.build, test=each.test)
        for each in (Configuration(toplevel.build), *toplevel.matrix)
        for simulator in (["verilator"] if each.large else simulators)
    ]
    return runs + [replace(runs[0], test=each.__name__) for each in toplevel.blank_tests]


@dataclass(frozen=True)
class Coverage:
    toplevel: str
    planned: int
    unhit: list[str]
    judged: bool  # the whole matrix ran and passed

    @property
    def fails(self) -> bool:
        return self.judged and bool(self.unhit)

    def __str__(self) -> str:
        line = f"{self.toplevel}: {self.planned - len(self.unhit)} of {self.planned} bins"
        if not self.judged:
            return f"{line}; not judged, as only part of its matrix ran and passed"
        return "; NOT HIT ".join([line, *self.unhit])


def merged_coverage(passes: Iterable[Hits]) -> Iterator[Coverage]:
    """Sum the bins of runs that passed, and yield the coverage of each of their toplevels."""
    runs = Counter[str]()
    hits = defaultdict[str, Counter[str]](Counter)
    for name, counts in passes:
        runs[name] += 1
        hits[name].update(counts)
    for name, count in sorted(runs.items()):
        toplevel = TOPLEVELS[name]
        planned = [each for point in toplevel.all_points for each in point.names()]
        unhit = [each for each in planned if not hits[name][each]]
        yield Coverage(name, len(planned), unhit, judged=count >= len(matrix(toplevel)))
