# SPDX-License-Identifier: Apache-2.0
"""Test plans: what a toplevel promises, and the tests and coverage bins that show it.

A design's `testplan.yaml` lists the features of each of its toplevels. Those that it inherits are
beside the tests that show them. The docs and the sign-off both read them from here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from neurocores.errors import CheckError
from neurocores_tb.env.base_test import BenchTest
from neurocores_tb.env.toplevel import Toplevel

T = TypeVar("T")

_PLAN = "testplan.yaml"


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Feature:
    feature: str
    tests: tuple[str, ...] = ()
    bins: tuple[str, ...] = ()  # each `POINT`, for all of its bins, or `POINT: LABEL; LABEL`


@dataclass(frozen=True)
class Plan:
    toplevel: Toplevel
    common: Sequence[Feature]
    own: Sequence[Feature]

    @classmethod
    def of(cls, toplevel: Toplevel) -> "Plan":
        """Read a design's plan. With no file, one feature holds all its own tests and bins."""
        folders, path = toplevel.inherited_folders, toplevel.folder / _PLAN
        common = [each for at in folders for each in read_yaml(at / _PLAN, list[Feature])]
        if path.exists():
            own = read_yaml(path, dict[str, list[Feature]]).get(toplevel.name, [])
            return cls(toplevel, common, own)
        tests = tuple(each.__name__ for each in toplevel.tests or toplevel.all_tests)
        points = tuple(each.name for each in toplevel.plan)
        return cls(toplevel, common, [Feature("Its own tests and bins", tests, points)])

    @property
    def features(self) -> list[Feature]:
        return [*self.common, *self.own]

    @property
    def tests(self) -> list[type[BenchTest]]:
        top = self.toplevel
        return [*top.all_tests, *top.blank_tests, *filter(None, [top.replay])]

    @property
    def bins(self) -> list[str]:
        return [name for point in self.toplevel.all_points for name in point.names()]

    def bins_of(self, feature: Feature) -> list[str]:
        """Return the full names of a feature's bins, whether the testbench has them or not."""
        points = {point.name: point.names() for point in self.toplevel.all_points}
        names = []
        for each in feature.bins:
            point, _, labels = each.partition(": ")
            some = [f"{point}: {label}" for label in labels.split("; ")]
            names += some if labels else points.get(point, [point])
        return names

    def faults(self) -> Iterator[str]:
        """Yield each place where the plan and the testbench disagree. It runs no simulation."""
        tests = [test.__name__ for test in self.tests]
        for each in self.features:
            if not each.tests:
                yield f'the feature "{each.feature}" has no test'
        path = f"{self.toplevel.folder.name}/{_PLAN}"
        for kind, known, named in (
            ("test", tests, [name for each in self.features for name in each.tests]),
            ("bin", self.bins, [name for each in self.features for name in self.bins_of(each)]),
        ):
            for name in dict.fromkeys(named):
                if name not in known:
                    yield f'a feature names the {kind} "{name}", which {self.toplevel.name} lacks'
            for name in known:
                if name not in named:
                    yield (
                        f'the {kind} "{name}" belongs to no feature; add it to one under '
                        f"{self.toplevel.name} in {path}"
                    )


def read_yaml(path: Path, kind: type[T]) -> T:
    try:
        return TypeAdapter(kind).validate_python(yaml.safe_load(path.read_bytes()))
    except (OSError, yaml.YAMLError, ValidationError) as error:
        raise CheckError(f"cannot read {path}: {error}") from None
