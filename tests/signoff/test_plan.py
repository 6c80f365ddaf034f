"""The test plans, and the gate `plan` on made-up runs. test_coverage.py gives it a real one."""

from dataclasses import replace
from pathlib import Path

import pytest

from neurocores.errors import CheckError
from neurocores_flow.regression.matrix import matrix
from neurocores_flow.signoff.covered.plan import judge
from neurocores_flow.signoff.covered.runs import Run, requests
from neurocores_flow.signoff.gate import Scope
from neurocores_flow.sim.outcome import Check
from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.env.testplan import Feature, Plan, read_yaml
from neurocores_tb.shell import CoreToplevel

LVQ = TOPLEVELS["nc_lvq"]
PLAN = Plan.of(LVQ)
REQUEST = next(requests(Scope(toplevel=LVQ, output=Path())))


def run(*, without=(), failing=()):
    names = [test.__name__ for test in PLAN.tests if test.__name__ not in without]
    checks = [Check(name, "wrong" if name in failing else None, is_test=True) for name in names]
    hits = {name: 0 if name in without else 2 for name in PLAN.bins}
    return Run(REQUEST, tuple(checks), hits, Path(), None)


def shortfalls(verdict):
    rows = (row for section in verdict.sections for row in section.rows if row.failing)
    return "\n".join(cell for row in rows for cell in row.cells)


@pytest.mark.parametrize("name", TOPLEVELS)
def test_every_test_and_bin_belongs_to_a_feature(name):
    faults = list(Plan.of(TOPLEVELS[name]).faults())
    assert not faults, "\n".join(faults)


def test_runs_make_up_for_each_other():
    verdict = judge([PLAN], [run(without=["search: a tie"]), run(without=["Winners"])])
    assert verdict.passed
    bins = next(section for section in verdict.sections if section.title == "Bins")
    hits = {row.cells[1]: row.cells[2] for row in bins.rows}
    assert hits == dict.fromkeys(PLAN.bins, "4") | {"search: a tie": "2"}


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([run(without=["search: a tie"])], "a hit of search: a tie"),
        ([run(without=["Winners"])], "a pass of Winners"),
        ([run(), run(failing=["Winners"])], "a pass of Winners"),
        ([run(), replace(run(), checks=(Check("simulator", "it crashed"),))], "it crashed"),
    ],
)
def test_missing_evidence_fails(runs, message):
    verdict = judge([PLAN], runs)
    assert not verdict.passed
    assert message in shortfalls(verdict)


def test_a_quick_slice_is_asked_only_for_what_its_build_reaches():
    assert judge([PLAN], [run(without=["PaperSpeed"])], quick=True).passed
    assert not judge([PLAN], [run(without=["search: a tie"])], quick=True).passed


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ([*PLAN.own, Feature("New")], 'the feature "New" has no test'),
        ([*PLAN.own, Feature("New", ("Gone",))], 'the test "Gone", which nc_lvq lacks'),
        ([*PLAN.own, Feature("New", ("Sizes",), ("gone",))], 'the bin "gone", which'),
        ([*PLAN.own, Feature("New", ("Sizes",), ("size: full; gone",))], 'bin "size: gone", which'),
        (PLAN.own[1:], 'the test "Winners" belongs to no feature'),
        (PLAN.own[1:], 'the bin "search: a tie" belongs to no feature'),
    ],
)
def test_a_plan_that_differs_from_the_testbench_fails(own, message):
    verdict = judge([replace(PLAN, own=own)], [run()])
    assert not verdict.passed
    assert message in shortfalls(verdict)


def test_a_misspelt_key_is_refused(tmp_path):
    path = tmp_path / "testplan.yaml"
    path.write_text("- {feature: New, test: [Sizes]}")
    with pytest.raises(CheckError, match=r"testplan\.yaml"):
        read_yaml(path, list[Feature])


def test_the_runs_are_every_build_of_the_core_and_its_blocks():
    asked = list(requests(Scope(toplevel=TOPLEVELS["nc_resnn"], output=Path(), seed=7)))
    for name in ("nc_resnn", "nc_idct"):
        own, toplevel = [each for each in asked if each.toplevel.name == name], TOPLEVELS[name]
        blank = [each for each in own if each.tests == toplevel.blank_tests]
        assert [bool(each.init_files) for each in blank] == [False] * isinstance(
            toplevel, CoreToplevel
        )
        plain = [(each.build, each.seed) for each in own if not each.vectors and each not in blank]
        others = [(each.build, 7) for each in toplevel.matrix]
        assert plain == [(toplevel.build, 7), (toplevel.build, 8), *others]
        assert [each.tests for each in own if each.vectors] == [(toplevel.replay,)]


def test_every_test_runs_here_and_in_the_regression():
    for core in (each for each in TOPLEVELS.values() if isinstance(each, CoreToplevel)):
        regression = {test for run in matrix(core) for test in run.tests}
        runs = requests(Scope(toplevel=core, output=Path()))
        signed = {test for run in runs for test in run.tests}
        assert set(core.tests) <= regression
        assert set(core.tests) <= signed
