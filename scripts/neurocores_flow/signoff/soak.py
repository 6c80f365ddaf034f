# SPDX-License-Identifier: Apache-2.0
"""The gate `soak`: the whole testbench passes on many small random builds."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from neurocores_flow.jobs.pool import in_parallel
from neurocores_flow.jobs.store import Entry
from neurocores_flow.regression import draws
from neurocores_flow.regression.soak import Failure, soak
from neurocores_flow.signoff.gate import Gate, GateResult, Row, Scope, Section
from neurocores_flow.sim.request import Request

SEEDS = 20
_QUICK_SEEDS = 1


@dataclass(frozen=True)
class Run:
    seconds: float
    failure: Failure | None


def check(scope: Scope) -> GateResult:
    seeds = range(scope.seed, scope.seed + (_QUICK_SEEDS if scope.quick else SEEDS))
    drawn = (draws.draw(scope.toplevel, seed) for seed in seeds)
    requests = [replace(each, build_dir=scope.build_dir) for each in drawn]
    runs = _runs(scope, requests)
    failures = {seed: run.failure for seed, run in sorted(runs.items()) if run.failure}
    passed = len(runs) - len(failures)
    summary = [f"{passed} of {len(seeds)} seeds pass"]
    summary += [f"seed {seed}: {failure}" for seed, failure in failures.items()]
    traces = [each.trace for each in failures.values() if each.trace]
    return GateResult(
        passed == len(seeds),
        "\n".join(summary),
        {"seeds": len(seeds), "passed": passed},
        [_seeds(requests, runs), _parameters(requests)],
        [each.relative_to(scope.output).as_posix() for each in traces],
    )


def _runs(scope: Scope, requests: Sequence[Request]) -> dict[int, Run]:
    """Return each seed's run. Only a pass is stored, so that a failure always has its waves."""
    slots = {}
    for each in requests:
        facts = (each.build, each.simulator, each.test)
        entry = Entry(f"{scope.name} soak {each.seed}", Run, facts)
        slots[each.seed] = scope.store.slot(entry)
    runs = {seed: run for seed, slot in slots.items() if (run := slot.read())}
    for request, run in in_parallel(_run, [each for each in requests if each.seed not in runs]):
        if run.failure is None:
            slots[request.seed].write(run)
        runs[request.seed] = run
        scope.notify(f"{len(runs)} of {len(requests)} seeds")
    return runs


def _run(request: Request) -> Run:
    start, failure = time.monotonic(), soak(request)
    return Run(time.monotonic() - start, failure)


def _seeds(requests: Sequence[Request], runs: Mapping[int, Run]) -> Section:
    rows = []
    for each in requests:
        run = runs[each.seed]
        result = str(run.failure or (f"pass, with TEST={each.test}" if each.test else "pass"))
        cells = (str(each.seed), each.simulator, each.build.text(), f"{run.seconds:.0f}", result)
        rows.append(Row(cells, failing=run.failure is not None))
    return Section("Seeds", ("seed", "simulator", "parameters", "seconds", "result"), rows)


def _parameters(requests: Sequence[Request]) -> Section:
    rows = []
    for parameter in requests[0].build.parameters():
        drawn = sorted({each.build.values()[parameter.name] for each in requests})
        rows.append(Row((parameter.name, parameter.choices, ", ".join(map(str, drawn)))))
    return Section("Parameters", ("parameter", "legal", "drawn"), rows)


GATE = Gate(
    name="soak",
    title="Soak",
    target=f"{SEEDS} seeds pass, each on a small random build",
    check=check,
)
