"""The gate `plan`: every feature is shown by tests that pass and bins that are hit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from neurocores_flow.signoff.covered.runs import Run, runs, runs_section
from neurocores_flow.signoff.gate import Gate, Row, Scope, Section, Verdict
from neurocores_tb.env.testplan import Feature, Plan


@dataclass(frozen=True)
class _Evidence:
    """What the runs of one toplevel show of its plan."""

    plan: Plan
    hits: Counter[str]
    passed: set[str]  # in every run that had them, and in one at least
    excused: set[str]  # the tests and bins that are beyond a quick slice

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
        return Row((self.plan.toplevel.name, *cells), short=bool(lacks))

    def bin_rows(self) -> Iterator[Row]:
        for name in self.plan.bins:
            owners = (each for each in self.plan.features if name in self.plan.bins_of(each))
            cells = name, str(self.hits[name]), "\n".join(each.feature for each in owners)
            yield Row((self.plan.toplevel.name, *cells), short=self.unmet(name))


def plans(scope: Scope) -> list[Plan]:
    toplevels = scope.toplevels
    return [Plan.of(each) for each in toplevels]


def judge(planned: Sequence[Plan], made: Sequence[Run], *, quick: bool = False) -> Verdict:
    shown = [_Evidence.of(plan, made, quick=quick) for plan in planned]
    faults = [Row((at.toplevel.name, fault), short=True) for at in planned for fault in at.faults()]
    features = [each.feature_row(feature) for each in shown for feature in each.plan.features]
    bins = [row for each in shown for row in each.bin_rows()]
    note = "Hits are summed over the runs, and count only results that were checked."
    sections = [
        Section("Faults of the plan", ("toplevel", "fault"), faults),
        Section("Features", ("toplevel", "feature", "tests", "bins hit", "it lacks"), features),
        Section("Bins", ("toplevel", "bin", "hits", "feature"), bins, note),
        runs_section(made),
    ]
    met = sum(not row.short for row in features)
    hit = sum(bool(each.hits[name]) for each in shown for name in each.plan.bins)
    failed = sum(not run.passed for run in made)
    summary = [f"{met} of {len(features)} features, {hit} of {len(bins)} bins"]
    summary += [f"faults of the plan: {len(faults)}"] * bool(faults)
    summary += [f"failed runs: {failed}"] * bool(failed)
    summary += ["only what the default build reaches is asked"] * quick
    figures = {"features": len(features), "features_met": met, "bins": len(bins), "bins_hit": hit}
    passed = not any(row.short for section in sections for row in section.rows)
    return Verdict(passed, "; ".join(summary), figures, sections)


GATE = Gate(
    name="plan",
    title="Test plan",
    target="every feature shown; 100% of bins",
    check=lambda scope: judge(plans(scope), runs(scope), quick=scope.quick),
)
