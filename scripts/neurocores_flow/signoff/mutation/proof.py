# SPDX-License-Identifier: Apache-2.0
"""Proves that a mutant behaves as the original does, for all inputs and for ever.

From any state that the two share, they give the same outputs and the same next state. They start
alike, and so stay alike.
"""

import re
from pathlib import Path

from neurocores.errors import CheckError
from neurocores_flow.jobs.process import log_tail, run_logged
from neurocores_flow.signoff.mutation.circuit import Circuit
from neurocores_flow.signoff.mutation.mutants import SELECT, SELECT_W
from neurocores_flow.tools import require

LOGIC = "logic.aig"

_SECONDS = 30  # for one proof
_ANSWER = re.compile(r"^Networks are (equivalent|NOT EQUIVALENT|undecided)", re.MULTILINE)


def write_logic(circuit: Circuit, mutants: Path) -> Path:
    """Write all mutants as one graph of gates and registers, and return its folder."""
    script = [
        f"read_rtlil ../{mutants.name}/mutants.il",
        "memory_map; async2sync; dffunmap; setundef -zero -undriven; techmap; aigmap",
        "opt_clean -purge; check -assert; setundef -zero -init",
        f"write_aiger -zinit -symbols {LOGIC}",
    ]
    return circuit.design.derive("logic", script)


def is_equivalent(logic: Path, number: int) -> bool:
    """Return whether the proof succeeds. A mutant may be equivalent without one."""

    def chosen(mutant: int) -> str:
        ties = (f"cof {SELECT}[{bit}] {mutant >> bit & 1}" for bit in range(SELECT_W))
        # Registers that reach no port, or that no mutant can change from zero, go first.
        return f"read {LOGIC}; scleanup; logic; {'; '.join(ties)}; strash"

    original, log = f"original-{number}.aig", logic / f"proof-{number}.log"
    script = f"{chosen(0)}; write_aiger -s {original}; {chosen(number)}; cec {original}"
    log.write_text("")
    environment = require("yosys").environment()
    command = ["yosys-abc", "-s", "-c", script]
    status = run_logged(command, folder=logic, environment=environment, log=log, timeout=_SECONDS)
    answer = _ANSWER.search(log.read_text(errors="replace"))
    if status is not None and not answer:
        raise CheckError(f"ABC failed; {log_tail(log)}")
    return status == 0 and answer is not None and answer[1] == "equivalent"
