"""The one runner behind make, pytest and the command line."""

import hashlib
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from neurocores_flow.outcome import LOG_FILE, Check, Outcome, judge, log_tail, read_hits
from neurocores_flow.process import run_logged
from neurocores_flow.request import Request
from neurocores_flow.simulators import Commands, commands
from neurocores_flow.vhdl import ConversionError
from neurocores_tb.env.job import HEARTBEAT_FILE, Job

_BUILD_TIMEOUT = 1800  # seconds
_BUILT = "built"  # marks a build that finished

Notify = Callable[[str], None]


def simulate(request: Request, notify: Notify = lambda doing: None) -> Outcome:
    """Build unless exactly this was built before, run, and judge. `notify` hears of each step."""
    made = commands(request)
    facts = [request.build, request.seed, request.test, request.vectors, request.waves]
    key = hashlib.sha256(repr(facts).encode()).hexdigest()[:8]
    folder = request.build_dir / "run" / request.toplevel.name / f"{request.simulator}-{key}"
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            shutil.rmtree(folder)  # no file of an earlier run may pass for one of this
        folder.mkdir()
        with FileLock(made.folder.with_suffix(".lock")):
            rebuilt = not (made.folder / _BUILT).exists()
            failure = _build(made, folder / LOG_FILE, notify) if rebuilt else None
        checks = [failure] if failure else _run(request, made, folder, notify)
        trace = folder / made.trace if (folder / made.trace).exists() else None
        outcome = Outcome(request, folder, tuple(checks), read_hits(folder), rebuilt, trace)
        outcome.write_junit()
    return outcome


def _write(files: dict[str, str], folder: Path) -> None:
    for name, text in files.items():
        (folder / name).write_text(text)


def _build(made: Commands, log: Path, notify: Notify) -> Check | None:
    notify("building")
    for stale in made.folder.glob("*.[oa]"):  # an interrupted compiler may have left half of one
        stale.unlink()
    if made.conversion:
        _write(made.init_files, made.folder)
        try:
            made.conversion.run()
        except ConversionError as error:
            return Check("build", str(error))
    for command in made.build:
        status = run_logged(
            command,
            folder=made.folder,
            environment=made.environment,
            log=log,
            timeout=_BUILD_TIMEOUT,
        )
        if status != 0:
            return Check("build", f"{command[0]} failed; {log_tail(log)}")
    log.replace(made.folder / "build.log")
    (made.folder / _BUILT).touch()
    return None


def _run(request: Request, made: Commands, folder: Path, notify: Notify) -> list[Check]:
    job = Job(request.toplevel.bench, request.build, request.tests, request.seed, request.vectors)
    job.save(folder)
    _write(made.init_files, folder)
    log, heartbeat = folder / LOG_FILE, folder / HEARTBEAT_FILE
    heartbeat.touch()

    def progress() -> object:
        started = re.findall(r"running \S*?(\w+ \(\d+/\d+\))", log.read_text(errors="replace"))
        notify(f"running {started[-1]}" if started else "starting")
        return heartbeat.stat().st_mtime_ns, len(started)

    status = run_logged(
        made.run,
        folder=folder,
        environment=made.environment,
        log=log,
        timeout=request.timeout,
        progress=progress,
    )
    return list(judge(request, folder, status))
