# SPDX-License-Identifier: Apache-2.0
"""Proves that, from reset and under legal inputs, no output ever shows a mutant."""

import math
import os
import re
import signal
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from neurocores.errors import CheckError
from neurocores_flow.jobs.process import log_tail, run_logged
from neurocores_flow.signoff.mutation.aig import FALSE, TRUE
from neurocores_flow.signoff.mutation.logic import Logic
from neurocores_flow.signoff.mutation.miter import Detail, Miter, live_registers
from neurocores_flow.signoff.mutation.replay import Effect
from neurocores_flow.tools import require
from neurocores_tb.env import Toplevel

Cycles = list[dict[int, int]]  # the value of each input, cycle by cycle
Attempts = tuple[tuple[Detail, int], ...]  # each with its seconds of processor time

BRIEF: Attempts = ((Detail.WORDS, 1), (Detail.EXACT, 1), (Detail.BITS, 1))
THOROUGH: Attempts = (*BRIEF, (Detail.WORDS, 4), (Detail.EXACT, 3))

_TIMEOUT = 600  # seconds on the clock
_ANSWER = re.compile(
    r"(?P<proved>Property proved)|asserted in frame (?P<frame>\d+)|Property UNDECIDED"
)


@dataclass(frozen=True)
class Proof:
    found: bool
    note: str = ""


def prove(
    toplevel: Toplevel,
    logic: Logic,
    number: int,
    effect: Effect,
    folder: Path,
    attempts: Attempts = THOROUGH,
) -> Proof:
    """Try each level of detail in turn, and copy more registers when a counterexample asks."""
    folder.mkdir(parents=True, exist_ok=True)
    effects, live = dict.fromkeys(Detail, effect), live_registers(logic, number)
    for detail, seconds in attempts:
        deadline = _processor_time() + seconds
        while detail in effects and (left := deadline - _processor_time()) > 0:
            miter = Miter(toplevel, logic, number, effects[detail], detail, live)
            cycles = _solve(miter, folder, left)
            if cycles == "proved":
                return Proof(True)
            if cycles == "unknown":
                break
            if (wider := _widened(effects[detail], miter, logic, cycles)) != effects[detail]:
                effects[detail] = wider
            elif detail is Detail.EXACT:
                return Proof(False, f"an output may differ {len(cycles)} cycles from reset")
            else:
                del effects[detail]  # it is too coarse
    return Proof(False, "the prover ran out of time")


def _processor_time() -> float:
    times = os.times()
    return times.user + times.children_user


def _solve(miter: Miter, folder: Path, seconds: float) -> Cycles | Literal["proved", "unknown"]:
    """Return the inputs that raise the miter's output, if some can."""
    if miter.output in (FALSE, TRUE):
        return [{}] if miter.output == TRUE else "proved"
    inputs, log = miter.aig.write(folder / "miter.aig", miter.output), folder / "abc.log"
    log.write_text("")
    limited = ["sh", "-c", f'ulimit -t {math.ceil(seconds)}; exec "$@"', "sh"]
    command = [*limited, "yosys-abc", "-s", "-c", "read miter.aig; pdr -t; write_cex -a inputs.txt"]
    environment = require("yosys").environment()
    status = run_logged(command, folder=folder, environment=environment, log=log, timeout=_TIMEOUT)
    if status in (None, -signal.SIGKILL, -signal.SIGXCPU):
        return "unknown"
    if status or not (answer := _ANSWER.search(log.read_text(errors="replace"))):
        raise CheckError(f"ABC failed; {log_tail(log)}")
    if not answer["frame"]:
        return "proved" if answer["proved"] else "unknown"
    # The first line has the latches. A line is empty if there is nothing to list.
    _, *rows = (folder / "inputs.txt").read_text().partition("#")[0].split("\n")
    rows = rows[: int(answer["frame"]) + 1]
    return [dict(zip(inputs, map(int, row), strict=True)) for row in rows]


def _widened(effect: Effect, miter: Miter, logic: Logic, cycles: Cycles) -> Effect:
    """Add the shared registers, whole, and the RAMs' columns that a counterexample changes."""
    value = miter.aig.run(cycles)
    if not value(miter.output):
        raise CheckError("ABC's counterexample does not raise the miter's output")
    words = [name or at for at, name in enumerate(logic.register_names)]
    escapes = list(zip(words, miter.registers, strict=True))
    reached = {word for word, escape in escapes if value(escape)}
    added = [at for at, (word, escape) in enumerate(escapes) if word in reached and escape != FALSE]
    columns = [column for column, escape in miter.columns.items() if value(escape)]
    return replace(
        effect, registers=[*effect.registers, *added], columns=[*effect.columns, *columns]
    )
