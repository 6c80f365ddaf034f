# SPDX-License-Identifier: Apache-2.0
"""The one runner behind make, pytest and the command line."""

import hashlib
import re
import shutil
from pathlib import Path

from filelock import FileLock

from neurocores_flow.jobs.process import run_logged
from neurocores_flow.sim.builds import Notify, build_once, quiet, write_files
from neurocores_flow.sim.commands import Commands, commands
from neurocores_flow.sim.outcome import LOG_FILE, Check, Outcome, judge, read_hits
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.terminal import LogEcho, run_on_terminal
from neurocores_tb.env.job import HEARTBEAT_FILE


def simulate(request: Request, notify: Notify = quiet) -> Outcome:
    """Build the design if need be, run it and check it. `notify` is told of each step."""
    made = commands(request)
    facts = [request.build, request.seed, request.test, request.vectors, request.waves]
    facts += [request.variant, request.until, request.extra_args]
    key = hashlib.sha256(repr(facts).encode()).hexdigest()[:8]
    folder = request.build_dir / "run" / request.toplevel.name / f"{request.simulator}-{key}"
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            shutil.rmtree(folder)  # no file of an earlier run may pass for one of this
        folder.mkdir()
        built = build_once(made.recipe, notify)
        checks = (
            [Check("build", built.failure)]
            if built.failure
            else _run(request, made, folder, notify)
        )
        trace = folder / made.trace if (folder / made.trace).exists() else None
        outcome = Outcome(request, folder, tuple(checks), read_hits(folder), built.afresh, trace)
        outcome.write_junit()
    return outcome


def _run(request: Request, made: Commands, folder: Path, notify: Notify) -> list[Check]:
    request.job.save(folder)
    write_files(made.init_files, folder)
    log, heartbeat = folder / LOG_FILE, folder / HEARTBEAT_FILE
    heartbeat.touch()

    command = [*made.run, *request.variant.run_args]
    environment = made.recipe.environment | _cocotb_settings(request)
    if request.pdb:
        ended = run_on_terminal(command, folder=folder, environment=environment, log=log)
        return list(judge(request, folder, ended))
    echo = LogEcho(log)

    def progress() -> object:
        if request.log_level:
            echo.show_new()
        started = re.findall(r"running \S*?(\w+ \(\d+/\d+\))", log.read_text(errors="replace"))
        notify(f"running {started[-1]}" if started else "starting")
        return heartbeat.stat().st_mtime_ns, len(started)

    status = run_logged(
        command,
        folder=folder,
        environment=environment,
        log=log,
        timeout=request.timeout,
        progress=progress,
    )
    if request.log_level:
        echo.show_new()
    return list(judge(request, folder, status))


def _cocotb_settings(request: Request) -> dict[str, str]:
    settings = {}
    if request.variant.stop_at_failure:
        settings["COCOTB_MAX_FAILURES"] = "1"
    if request.log_level:
        # A logged error fails its test, so no level may hide one.
        settings["COCOTB_LOG_LEVEL"] = request.log_level.replace("CRITICAL", "ERROR")
    if request.pdb:
        settings["COCOTB_PDB_ON_EXCEPTION"] = "1"
    return settings
