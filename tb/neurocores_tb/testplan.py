"""Test plans: what a toplevel promises, and the tests and coverage bins that show it.

A core's `testplan.yaml` lists the features of each of its toplevels, and `env/testplan.yaml` those
that they inherit. The docs and the sign-off both read them from here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from neurocores.errors import CheckError
from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.env.test import BenchTest
from neurocores_tb.toplevel import Toplevel

T = TypeVar("T")

COMMON_FOLDER = Path(__file__).parent / "env"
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
        common, own = (read_yaml(path, dict[str, list[Feature]]) for path in plan_files(toplevel))
        inherited = [*common["every toplevel"], *(common["every core"] if toplevel.is_core else ())]
        return cls(toplevel, inherited, own.get(toplevel.name, ()))

    @property
    def features(self) -> list[Feature]:
        return [*self.common, *self.own]

    @property
    def tests(self) -> list[type[BenchTest]]:
        top = self.toplevel
        return [*top.tests, *top.blank_tests, *filter(None, [top.replay])]

    @property
    def bins(self) -> list[str]:
        return [name for point in self.toplevel.plan for name in point.names()]

    def bins_of(self, feature: Feature) -> list[str]:
        """By the names that a run counts them under, whether they exist or not."""
        points = {point.name: point.names() for point in self.toplevel.plan}
        names = []
        for each in feature.bins:
            point, _, labels = each.partition(": ")
            some = [f"{point}: {label}" for label in labels.split("; ")]
            names += some if labels else points.get(point, [point])
        return names

    def faults(self) -> Iterator[str]:
        """Where the plan and the testbench disagree, which takes no simulation to see."""
        tests = [test.__name__ for test in self.tests]
        for each in self.features:
            if not each.tests:
                yield f'the feature "{each.feature}" has no test'
        path = "/".join(plan_files(self.toplevel)[-1].parts[-2:])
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
                        f"{self.toplevel.name} in {path}, or in env/{_PLAN} if it is inherited"
                    )


def folder_of(toplevel: Toplevel) -> Path:
    """That of its core's testbench."""
    return COMMON_FOLDER.with_name(toplevel.core)


def plan_files(toplevel: Toplevel) -> tuple[Path, Path]:
    return COMMON_FOLDER / _PLAN, folder_of(toplevel) / _PLAN


def vectors_of(toplevel: Toplevel) -> Path:
    """What its replay test runs for the plan."""
    return folder_of(toplevel) / "vectors"


def toplevels_of(core: Toplevel) -> list[Toplevel]:
    """The core, and those of its blocks that have a testbench of their own."""
    blocks = (each for each in TOPLEVELS.values() if each.core_file == core.core_file)
    return [core, *(each for each in blocks if each.name != core.name)]


def read_yaml(path: Path, kind: type[T]) -> T:
    try:
        return TypeAdapter(kind).validate_python(yaml.safe_load(path.read_bytes()))
    except (OSError, yaml.YAMLError, ValidationError) as error:
        raise CheckError(f"cannot read {path}: {error}") from None
