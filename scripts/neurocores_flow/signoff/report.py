"""The report: one static page for people, and its summary for programs."""

import json
from collections.abc import Sequence
from pathlib import Path

import jinja2

from neurocores_flow.reports.findings import Table
from neurocores_flow.signoff.run import Standing

PAGE, SUMMARY = "index.html", "summary.json"

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("neurocores_flow.signoff"),
    undefined=jinja2.StrictUndefined,
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_report(folder: Path, standings: Sequence[Standing], *, quick: bool, seed: int) -> None:
    signed = not quick and all(each.status == "pass" for each in standings)
    facts = {"signed_off": signed, "quick": quick, "seed": seed}
    page = _TEMPLATES.get_template(f"{PAGE}.j2").render(standings=standings, **facts)
    (folder / PAGE).write_text(page, encoding="utf-8")
    summary = facts | {"gates": [_facts(each) for each in standings]}
    (folder / SUMMARY).write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")


def as_table(standings: Sequence[Standing], seed: int) -> Table:
    """For the docs."""
    rows = [(f"`{each.core}`", each.gate.name, each.status, _evidence(each)) for each in standings]
    return Table("signoff", f"With seed {seed}", ("core", "gate", "verdict", "evidence"), rows)


def _evidence(standing: Standing) -> str:
    return standing.record.verdict.summary.partition("\n")[0] if standing.record else ""


def _facts(standing: Standing) -> dict[str, object]:
    record = standing.record
    return {
        "core": standing.core,
        "gate": standing.gate.name,
        "target": standing.gate.target,
        "passed": record and record.verdict.passed,
        "summary": record and record.verdict.summary,
        "figures": record and dict(record.verdict.figures),
        "seconds": record and round(record.seconds, 1),
    }
