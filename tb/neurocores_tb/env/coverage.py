# SPDX-License-Identifier: Apache-2.0
"""Functional coverage: a plan is data, and cocotb-coverage counts its bins."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from cocotb_coverage.coverage import CoverPoint, coverage_db

_ROOT = "plan"


@dataclass(frozen=True)
class Bin:
    """One case that the tests must reach."""

    label: str
    hit: Callable[[Any], Any]
    """Tells from what the point observed whether this is the case."""
    reachable: Callable[[Any], bool] = lambda build: True
    """Tells from a build whether it can reach the case."""


@dataclass(frozen=True, eq=False)
class Point:
    """A cover point: a group of bins that observe the same thing."""

    name: str
    meaning: str
    bins: tuple[Bin, ...]

    def names(self, build: Any = None) -> list[str]:
        """Return the names of all bins, or of those that a build can reach."""
        bins = [each for each in self.bins if build is None or each.reachable(build)]
        return [f"{self.name}: {each.label}" for each in bins]

    def only_if(self, condition: Callable[[Any], Any]) -> "Point":
        """Return the point for a plan, with no bin reachable in a build that fails a condition."""

        def narrowed(each: Bin) -> Bin:
            return replace(each, reachable=lambda build: condition(build) and each.reachable(build))

        return replace(self, bins=tuple(map(narrowed, self.bins)))


Observation = tuple[Point, Any]


def labelled(*labels: str) -> tuple[Bin, ...]:
    """Return bins for a point that observes their own labels."""
    return tuple(Bin(label, label.__eq__) for label in labels)


def sample(point: Point, observed: Any) -> None:
    """Count the bins of the point that this hits. Call it only for what has been checked."""
    _sampler(point)(observed)


def hits() -> dict[str, int]:
    """Return how often each bin was hit in this simulation, by its name."""
    points = [item for item in coverage_db.values() if isinstance(item, CoverPoint)]
    return {name: count for point in points for name, count in point.detailed_coverage.items()}


@cache
def _sampler(point: Point) -> Callable[[Any], None]:
    bins = dict(zip(point.names(), point.bins, strict=True))

    @CoverPoint(
        f"{_ROOT}.{point.name}",
        bins=list(bins),
        xf=lambda boxed: boxed[0],
        rel=lambda observed, name: bins[name].hit(observed),
        inj=False,
    )
    def count(boxed: list[Any]) -> None:
        """The box keeps the library from inspecting every attribute of what is observed."""

    return lambda observed: count([observed])
