"""`neurocores signoff` and its report, on gates whose verdicts the test chooses."""

import json

import pytest
from typer.testing import CliRunner

from neurocores.errors import CheckError
from neurocores_flow.cli import app
from neurocores_flow.signoff import catalogue
from neurocores_flow.signoff.gate import Gate, Row, Section, Verdict


class Project:
    def __init__(self, folder):
        self.source, self.output = folder / "source", folder / "build" / "signoff"
        self.source.write_text("as it was")
        self.outcomes, self.checked = {}, []

    def gate(self, name):
        def check(scope):
            self.checked.append((scope.core, name))
            outcome = self.outcomes.get((scope.core, name), Verdict(True, "well", {"n": 1}))
            if isinstance(outcome, Exception):
                raise outcome
            return outcome

        return Gate(name=name, title=name, target="all", check=check, files=lambda _: [self.source])

    def run(self, *words):
        self.checked.clear()
        return CliRunner().invoke(app, ["signoff", *words], catch_exceptions=False).exit_code

    @property
    def summary(self):
        return json.loads((self.output / "summary.json").read_text())

    def rows(self, passed):
        return [(g["core"], g["gate"]) for g in self.summary["gates"] if g["passed"] is passed]

    @property
    def page(self):
        return (self.output / "index.html").read_text()


@pytest.fixture
def project(tmp_path, monkeypatch):
    made = Project(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalogue, "GATES", {name: made.gate(name) for name in ("one", "two")})
    return made


def test_parts_add_up_to_a_sign_off_and_none_is_checked_twice(project):
    assert project.run("lvq", "--gate", "two") == 0
    assert project.rows(True) == [("lvq", "two")]
    assert (len(project.rows(None)), project.summary["signed_off"]) == (9, False)
    assert project.run() == 0
    assert len(project.checked) == 9
    assert project.summary["signed_off"]
    assert "<strong>Signed off." in project.page


@pytest.mark.parametrize("words", [[], ["--seed", "99"], ["--quick"]])
def test_a_verdict_stands_only_for_its_sources_seed_and_depth(project, words):
    project.run()
    if not words:
        project.source.write_text("edited")
    project.run("elm", "--gate", "one", *words)
    assert project.rows(True) == project.checked == [("elm", "one")]


def test_a_quick_run_signs_nothing_off(project):
    assert project.run("--quick") == 0
    assert (len(project.rows(True)), project.summary["signed_off"]) == (10, False)


def test_a_shortfall_fails_the_run_and_is_shown_as_text(project):
    survivors = Section("Survivors", ("line",), [Row(("a <= <b>;",), short=True)])
    project.outcomes["mlp", "one"] = Verdict(False, "9 of 10", sections=[survivors])
    for _ in range(2):  # the second time from what was kept
        assert project.run() == 1
        assert (project.rows(False), project.summary["signed_off"]) == ([("mlp", "one")], False)
        assert "<details open>" in project.page
        assert "a &lt;= &lt;b&gt;;" in project.page


def test_a_tool_that_fails_is_a_failed_gate_and_is_tried_again(project):
    project.outcomes["art1", "two"] = CheckError("Yosys failed")
    assert project.run() == 1
    assert (project.rows(False), len(project.rows(True))) == ([("art1", "two")], 9)
    project.outcomes.clear()
    assert project.run() == 0
    assert project.checked == [("art1", "two")]


def test_the_docs_get_a_row_for_each_core_and_gate(project, tmp_path):
    page = tmp_path / "docs" / "signoff.md"
    page.parent.mkdir()
    page.write_text("<!-- measured signoff -->\n<!-- end -->\n")
    project.run("lvq", "--docs")
    assert "| `lvq` | two | pass | well |\n" in page.read_text()
    assert page.read_text().count("not run") == 8
