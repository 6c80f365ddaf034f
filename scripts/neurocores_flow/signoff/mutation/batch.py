"""Runs one build's tests on many mutants, on every processor."""

import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

from filelock import FileLock

from neurocores.errors import CheckError
from neurocores_flow.jobs.process import cpu_count, log_tail, run_logged
from neurocores_flow.signoff.mutation import forks
from neurocores_flow.signoff.mutation.mutants import CHOICE
from neurocores_flow.sim.builds import build_once, quiet, write_files
from neurocores_flow.sim.commands import commands
from neurocores_flow.sim.outcome import LOG_FILE, Outcome, judge
from neurocores_flow.sim.request import Request
from neurocores_tb.env.job import HEARTBEAT_FILE

_POLL_SECONDS = 0.5


def run_batch(
    request: Request, numbers: Sequence[int], report: Callable[[int, Outcome], None]
) -> None:
    """`report` hears of each mutant as soon as its run has ended."""
    made = commands(request)
    if failure := build_once(made.recipe, quiet).failure:
        raise CheckError(f"the mutants were not built: {failure}")
    folder = request.build_dir / "run" / request.toplevel.name / "mutants"
    log, stopping = folder / LOG_FILE, Event()
    waiting = {number: folder / str(number) for number in numbers}
    environment = made.recipe.environment | {
        "PYGPI_USERS": ",".join(forks.ENTRY_POINTS),
        "COCOTB_MAX_FAILURES": "1",
        "OMP_NUM_THREADS": "1",  # a fork would lose the threads of numpy's libraries
    }

    def progress() -> object:
        if stopping.is_set():
            raise InterruptedError
        return [(folder / str(number) / HEARTBEAT_FILE).stat().st_mtime_ns for number in numbers]

    def serve() -> int | None:
        return run_logged(
            [*made.run, *request.variant.run_args],
            folder=folder,
            environment=environment,
            log=log,
            timeout=request.timeout,
            progress=progress,
        )

    def collect(mark: str) -> None:
        for number in [number for number, run in waiting.items() if (run / mark).exists()]:
            run = waiting.pop(number)
            ended = run / forks.STATUS
            checks = judge(request, run, int(ended.read_text()) if ended.exists() else None)
            report(number, Outcome(request, run, tuple(checks), {}, rebuilt=False))

    with FileLock(folder.with_suffix(".lock")), ThreadPoolExecutor(cpu_count()) as pool:
        for number, run in waiting.items():
            shutil.rmtree(run, ignore_errors=True)  # no earlier file may pass for one of this run
            write_files({CHOICE: f"{number:x}\n", HEARTBEAT_FILE: ""}, run)
        write_files({forks.QUEUE: "\n".join(map(str, numbers)), LOG_FILE: ""}, folder)
        request.job.save(folder)
        try:
            # A run that stands still ends its server, and then others take the rest.
            while before := len(waiting):
                servers = [pool.submit(serve) for _ in range(min(cpu_count(), before))]
                while wait(servers, _POLL_SECONDS).not_done:
                    collect(forks.STATUS)
                for server in servers:
                    server.result()
                collect(LOG_FILE)
                if len(waiting) == before:
                    raise CheckError(f"the simulator ran no mutant; {log_tail(log)}")
        finally:
            stopping.set()
