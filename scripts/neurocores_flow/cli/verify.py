# SPDX-License-Identifier: Apache-2.0
"""`neurocores verify`."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

import neurocores
from neurocores.errors import InputError
from neurocores_flow.cli.console import err, out, report_notes, report_outside
from neurocores_flow.cli.learnt_file import check_learnt_path
from neurocores_flow.cli.table_options import Decimal, Header, verify_command
from neurocores_flow.cli.waiting import install, spinner
from neurocores_flow.reports.plot_file import check_plot_path
from neurocores_flow.sim.last_run import remember
from neurocores_flow.tools import require_library
from neurocores_tb.catalogue import toplevel_of

if TYPE_CHECKING:
    from neurocores_flow.verify.run import Verification
    from neurocores_flow.verify.verdict import Verdict

_SHOWN = 5  # mismatches


def verify(
    model: Annotated[Path, typer.Argument(metavar="MODEL.npz")],
    data: Annotated[Path, typer.Argument(metavar="DATA.csv")],
    sim: Annotated[
        str, typer.Option(help="verilator runs the fast C++ harness; icarus and ghdl run cocotb.")
    ] = "verilator",
    learn: Annotated[
        bool, typer.Option("--learn", help="Learn from each row, and check the memory after.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="LEARNT.npz", help="With --learn, save what the RTL learnt."
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the results, as .png, .svg or .pdf.")
    ] = None,
    waves: Annotated[
        int | None, typer.Option(metavar="ROW", help="Trace only this row and the one before.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    header: Header = None,
    decimal: Decimal = None,
) -> None:
    """Stream every row through the model's RTL, and compare it with the integer model."""
    from neurocores.readback import with_learnt
    from neurocores_flow.data import rows_for
    from neurocores_flow.verify.run import Verification

    if output:
        if not learn or waves is not None:
            raise InputError("-o saves what the whole table teaches; give --learn, and no --waves")
        if plot and os.path.realpath(plot) == os.path.realpath(output):
            raise InputError(f"-o and --plot both name {output}")
        check_learnt_path(output, model)
    if plot:
        require_library("matplotlib")
        from neurocores_flow.verify import plot as plotting

        check_plot_path(plot)
    estimator = neurocores.load(model)
    rows = rows_for(estimator, data, header=header, decimal=decimal)
    job = Verification(estimator, rows, sim.lower(), learn)
    if waves is not None and (plot or not 1 <= waves <= len(rows.lines)):
        raise InputError(f"--waves takes a row from 1 to {len(rows.lines)}, and no --plot")
    if output and job.makes_up_targets:
        raise InputError(
            "a table has one target and the model has several, so it would learn made-up ones; "
            "leave out -o"
        )
    report_notes(rows.notes)
    report_notes(tuple(_unknown_labels(job)))
    if job.makes_up_targets:
        report_notes(("a table has one target, so the model's outputs learn made-up ones",))
    report_outside(estimator, rows)
    toplevel = toplevel_of(estimator.model_)
    install(toplevel, job.simulator)
    with spinner() as notify:
        if waves is None:
            verdict, traced = job.run(notify), None
        else:
            verdict, traced = job.waves(waves - 1, notify)
    if traced and (save_file := traced.save_file):
        remember(job.request(Path()), save_file)
        err.print(
            f"waves: {os.path.relpath(save_file)}; open with `neurocores waves {toplevel.name}`"
        )
    if verdict.learning and verdict.passed:
        verdict.learning.require_learnt()  # --waves traces its rows even if they teach nothing
    saved = output if verdict.passed else None
    if saved:
        neurocores.save(with_learnt(estimator, verdict.memory, verdict.results), saved)
    if as_json:
        print(json.dumps(_facts(job, verdict) | {"saved": saved and str(saved)}, indent=2))
    for line in _summary(job, verdict):
        (err if as_json else out).print(line)
    if output:
        said = f"What it learnt is saved as {output}." if saved else f"{output} was not written."
        (err if as_json else out).print(said)
    for check in traced.checks if traced else ():
        for stage in check.stages:
            (err if as_json else out).print(stage)
    if verdict.mismatches and waves is None:
        row = str(verdict.mismatches[0].row + 1)
        more = ["--sim", job.simulator, "--waves", row]
        if learn:
            more.append("--learn")
        again = verify_command(model, data, header, decimal, *more)
        (err if as_json else out).print(f"For the first wrong stage and its waveform: {again}")
    if plot and len(verdict.predictions):
        title = f"{toplevel.name} on {data.name}" + "".join(
            f": {text}" for text in _score(job, verdict)
        )
        plotting.draw(plot, title, estimator, verdict.predictions, verdict.targets)
    raise typer.Exit(0 if verdict.passed else 1)


def _unknown_labels(job: "Verification") -> Iterator[str]:
    from neurocores_flow.data.cells import counted, listed

    if unknown := job.unknown_labels():
        yield (
            f"unknown labels in {counted(sum(unknown.values()), 'row')}: {listed(list(unknown))}; "
            f"the model's classes are {listed(job.estimator.classes_.tolist())}"
        )


def _facts(job: "Verification", verdict: "Verdict") -> dict[str, object]:
    model, build, learning = job.estimator.model_, job.estimator.build(), verdict.learning
    return {
        "toplevel": toplevel_of(model).name,
        "parameters": build.values(),
        "simulator": job.simulator,
        "passed": verdict.passed,
        "samples": verdict.samples,
        "mismatches": len(verdict.mismatches),
        "mismatched_rows": [each.row + 1 for each in verdict.mismatches],
        "unknown_labels": {str(label): rows for label, rows in job.unknown_labels().items()},
        "learnt": learning.learnt if learning else None,
        "refused": sum(learning.refused.values()) if learning else None,
        "saturated_targets": job.saturated_targets(),
        "changed_words": learning.changed_words if learning else None,
        "made_up_rows": verdict.made_up.samples if verdict.made_up else 0,
        "memory_mismatches": len(verdict.wrong_words) if learning else None,
        "fault": verdict.fault,
        "score": verdict.score,
        "cycles_per_sample": verdict.cycles_per_sample,
        "stored_bits": model.stored_bits(build),
    }


def _score(job: "Verification", verdict: "Verdict") -> Iterator[str]:
    from sklearn.base import is_regressor

    if verdict.score is not None:
        regresses = is_regressor(job.estimator)
        yield f"R² {verdict.score:.4f}" if regresses else f"accuracy {verdict.score:.1%}"


def _summary(job: "Verification", verdict: "Verdict") -> Iterator[Text]:
    model, build = job.estimator.model_, job.estimator.build()
    mode, scored = (", learning", ", each row before it is learnt") if job.learn else ("", "")
    yield Text(f"{toplevel_of(model).name} on {job.simulator}{mode}", "bold")
    yield Text(build.text(), "dim")
    yield Text(f"  rows             {verdict.samples}")
    if learning := verdict.learning:
        causes = "".join(f", {cause}: {count}" for cause, count in learning.refused.items())
        yield Text(f"  learnt from      {learning.learnt}")
        yield Text(f"  refused          {sum(learning.refused.values())}{causes}")
        if (saturated := job.saturated_targets()) is None:
            yield Text(f"  unknown label    {learning.unknown}")
        else:
            yield Text(f"  target saturated {saturated}")
    yield Text(f"  mismatches       {len(verdict.mismatches)}")
    if learning:
        yield Text(f"  changed words    {learning.changed_words} of {len(learning.addresses)}")
        yield Text(f"  wrong words      {len(verdict.wrong_words)}")
    if extra := verdict.made_up:
        changed = f"which changed {extra.changed_words} words, as the table changed none"
        yield Text(f"  made-up rows     {extra.samples} more, {changed}")
    for text in _score(job, verdict):
        yield Text(f"  the RTL's score  {text}{scored}")
    if verdict.cycles_per_sample is not None:
        yield Text(f"  cycles a sample  {verdict.cycles_per_sample:.1f}")
    yield Text(f"  stored bits      {model.stored_bits(build)}")
    for each in verdict.mismatches[:_SHOWN]:
        yield Text(
            f"row {each.row + 1} (line {job.rows.lines[each.row]}): {each.difference}", "red"
        )
    for word in verdict.wrong_words[:_SHOWN]:
        yield Text(f"after learning, the word at {word}", "red")
    if verdict.fault:
        yield Text(verdict.fault, "red")
    passed = "The RTL equals the integer model, bit for bit."
    yield Text(passed, "green") if verdict.passed else Text("FAIL", "red")
