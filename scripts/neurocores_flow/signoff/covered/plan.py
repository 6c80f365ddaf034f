# SPDX-License-Identifier: Apache-2.0
"""The gate `plan`: every feature is shown by tests that pass and bins that are hit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from neurocores_flow.signoff.covered.runs import Run, runs, runs_section
from neurocores_flow.signoff.gate import Gate, GateResult, Row, Section
from neurocores_tb.env.testplan import Feature, Plan


@dataclass(frozen=True)
class _Evidence:
    """The tests that passed and the bins that were hit in the runs of one toplevel."""

    plan: Plan
    hits: Counter[str]
    passed: set[str]  # in every run that had them, and in one at least
    excused: set[str]  # the tests and bins that a quick run cannot reach

    @classmethod
    def of(cls, plan: Plan, made: Sequence[Run], *, quick: bool) -> "_Evidence":
        own = [run for run in made if run.request.toplevel.name == plan.toplevel.name]
        checks = [check for run in own for check in run.checks if check.is_test]
        passed = {each.name for each in checks} - {each.name for each in checks if each.failure}
        excused = set()
        if quick:
            excused = {*plan.bins, *(test.__name__ for test in plan.tests)}
            for request in (run.request for run in own):
                excused -= {test.__name__ for test in request.tests}
                excused -= {
                    name for at in plan.toplevel.all_points for name in at.names(request.build)
                }
        return cls(plan, sum((Counter(run.hits) for run in own), Counter()), passed, excused)

    def unmet(self, name: str) -> bool:
        return not (self.hits[name] or name in self.passed or name in self.excused)

    def feature_row(self, feature: Feature) -> Row:
        bins = self.plan.bins_of(feature)
        lacks = [] if feature.tests else ["a test"]
        lacks += [f"a pass of {name}" for name in feature.tests if self.unmet(name)]
        lacks += [f"a hit of {name}" for name in bins if self.unmet(name)]
        hit = f"{sum(bool(self.hits[name]) for name in bins)} of {len(bins)}" if bins else ""
        cells = feature.feature, ", ".join(feature.tests), hit, "\n".join(lacks)
        return Row((self.plan.toplevel.name, *cells), failing=bool(lacks))

    def bin_rows(self) -> Iterator[Row]:
        for name in self.plan.bins:
            owners = (each for each in self.plan.features if name in self.plan.bins_of(each))
            cells = name, str(self.hits[name]), "\n".join(each.feature for each in owners)
            yield Row((self.plan.toplevel.name, *cells), failing=self.unmet(name))


def judge(planned: Sequence[Plan], made: Sequence[Run], *, quick: bool = False) -> GateResult:
    shown = [_Evidence.of(plan, made, quick=quick) for plan in planned]
    faults = [
        Row((at.toplevel.name, fault), failing=True) for at in planned for fault in at.faults()
    ]
    features = [each.feature_row(feature) for each in shown for feature in each.plan.features]
    bins = [row for each in shown for row in each.bin_rows()]
    note = "Hits are summed over the runs, and count only results that were checked."
    sections = [
        Section("Errors in the plan", ("toplevel", "fault"), faults),
        Section("Features", ("toplevel", "feature", "tests", "bins hit", "missing"), features),
        Section("Bins", ("toplevel", "bin", "hits", "feature"), bins, note),
        runs_section(made),
    ]
    met = sum(not row.failing for row in features)
    hit = sum(bool(each.hits[name]) for each in shown for name in each.plan.bins)
    failed = sum(not run.passed for run in made)
    summary = [f"{met} of {len(features)} features, {hit} of {len(bins)} bins"]
    problems = {"errors in the plan": len(faults), "failed runs": failed}
    summary += [f"{problem}: {count}" for problem, count in problems.items() if count]
    if quick:
        summary.append("checked only as far as the default build reaches")
    figures = {"features": len(features), "features_met": met, "bins": len(bins), "bins_hit": hit}
    passed = not any(row.failing for section in sections for row in section.rows)
    return GateResult(passed, "; ".join(summary), figures, sections)


GATE = Gate(
    name="plan",
    title="Test plan",
    target="every feature shown; 100% of bins",
    check=lambda scope: judge([*map(Plan.of, scope.toplevels)], runs(scope), quick=scope.quick),
)
