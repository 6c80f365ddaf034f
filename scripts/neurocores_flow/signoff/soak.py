"""The gate `soak`: the whole testbench passes on many small random builds."""

import multiprocessing
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from neurocores.errors import CheckError
from neurocores_flow.process import exit_on_termination, processors
from neurocores_flow.regression import draws
from neurocores_flow.regression.soak import Failure, soak
from neurocores_flow.request import Request, find_toplevel
from neurocores_flow.signoff.gate import Gate, Row, Scope, Section, Verdict
from neurocores_flow.store import Entry
from neurocores_flow.tools import require

SEEDS = 20
_QUICK_SEEDS = 1


@dataclass(frozen=True)
class Run:
    seconds: float
    failure: Failure | None


def check(scope: Scope) -> Verdict:
    seeds = range(scope.seed, scope.seed + (_QUICK_SEEDS if scope.quick else SEEDS))
    drawn = (draws.draw(scope.toplevel, seed) for seed in seeds)
    requests = [replace(each, rtl_dir=scope.rtl_dir, build_dir=scope.build_dir) for each in drawn]
    runs = _runs(scope, requests)
    failures = {seed: run.failure for seed, run in sorted(runs.items()) if run.failure}
    passed = len(runs) - len(failures)
    summary = [f"{passed} of {len(seeds)} seeds pass"]
    summary += [f"seed {seed}: {failure}" for seed, failure in failures.items()]
    traces = [each.trace for each in failures.values() if each.trace]
    return Verdict(
        passed == len(seeds),
        "\n".join(summary),
        {"seeds": len(seeds), "passed": passed},
        [_seeds(requests, runs), _parameters(requests)],
        [each.relative_to(scope.output).as_posix() for each in traces],
    )


def _runs(scope: Scope, requests: Sequence[Request]) -> dict[int, Run]:
    """By seed. Only a pass is kept, so that a failure always comes with its waves."""
    slots = {}
    for each in requests:
        facts = (each.build, each.simulator, each.test, require(each.simulator).version)
        entry = Entry(f"{scope.core} soak {each.seed}", Run, facts, scope.tested_files)
        slots[each.seed] = scope.store.slot(entry)
    runs = {seed: run for seed, slot in slots.items() if (run := slot.read())}
    for seed, run in _in_parallel([each for each in requests if each.seed not in runs]):
        if run.failure is None:
            slots[seed].write(run)
        runs[seed] = run
        scope.notify(f"{len(runs)} of {len(requests)} seeds")
    return runs


def _in_parallel(requests: Sequence[Request]) -> Iterator[tuple[int, Run]]:
    """In processes, since the runner sets signal handlers and the environment."""
    if min(processors(), len(requests)) < 2:
        yield from map(_run, requests)
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(processors(), multiprocessing.get_context("spawn")) as pool:
        try:
            # A toplevel holds lambdas, and so goes by its name.
            sent = (vars(each) | {"toplevel": each.toplevel.name} for each in requests)
            for future in as_completed([pool.submit(_run_apart, each) for each in sent]):
                yield future.result()
        except BaseException as error:
            for child in set(multiprocessing.active_children()) - others:
                child.terminate()  # or the pool would first finish every seed
            if isinstance(error, BrokenProcessPool):
                raise CheckError("a process of the soak died") from None
            raise


def _run_apart(fields: dict[str, Any]) -> tuple[int, Run]:
    exit_on_termination()
    try:
        return _run(Request(toplevel=find_toplevel(fields.pop("toplevel")), **fields))
    except KeyboardInterrupt:
        os._exit(1)  # its simulator has been ended, and the pool must not hand it another seed


def _run(request: Request) -> tuple[int, Run]:
    start, failure = time.monotonic(), soak(request)
    return request.seed, Run(time.monotonic() - start, failure)


def _seeds(requests: Sequence[Request], runs: Mapping[int, Run]) -> Section:
    rows = []
    for each in requests:
        run = runs[each.seed]
        result = str(run.failure or (f"pass, of TEST={each.test}" if each.test else "pass"))
        cells = (str(each.seed), each.simulator, each.build.text(), f"{run.seconds:.0f}", result)
        rows.append(Row(cells, short=run.failure is not None))
    return Section("Seeds", ("seed", "simulator", "parameters", "seconds", "result"), rows)


def _parameters(requests: Sequence[Request]) -> Section:
    rows = []
    for parameter in requests[0].build.parameters():
        drawn = sorted({each.build.values()[parameter.name] for each in requests})
        rows.append(Row((parameter.name, parameter.choices, ", ".join(map(str, drawn)))))
    return Section("Parameters", ("parameter", "legal", "drawn"), rows)


def _files(scope: Scope) -> list[Path]:
    regions = draws.regions_file(scope.toplevel)
    return [
        *scope.tested_files,
        Path(__file__),
        Path(draws.__file__),
        *[regions] * regions.exists(),
    ]


GATE = Gate(
    name="soak",
    title="Soak",
    target=f"{SEEDS} seeds pass, each on a small random build",
    check=check,
    files=_files,
)
