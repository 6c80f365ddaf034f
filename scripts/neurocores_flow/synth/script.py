# SPDX-License-Identifier: Apache-2.0
"""The Yosys commands that map a design to a part's cells, and check that no net lost its driver.

DSP packing can delete a cell that is still needed. Later passes make the undriven net a constant,
and so hide it from the check that ends Yosys's own script.
"""

import re

from neurocores_flow.synth.parts import Part

_UNDRIVEN = re.compile(r"Wire [^.\s]+\.(\S+)(?: \[\d+\])? is used but has no driver")
# What Yosys adds to the name of a signal, or to the source line of an operator.
_DECORATION = re.compile(r"\$techmap\d+|\$flatten|\$\d\\|\\|\[\d+:\d+\]$|\$\d+[_.]\w+$")
_MAX_NAMED = 3


def synthesis_script(part: Part, outputs: list[str], *, map_all: bool = True) -> list[str]:
    """Return the commands that synthesise the loaded design, run `outputs` on it, and check it.

    Without `map_all`, synthesis stops once the DSPs are packed, in a fraction of the time.
    """
    script = [f"{part.synth} -run :{part.after_dsp}", "design -save packed"]
    if map_all:
        script.append(f"{part.synth} -run {part.after_dsp}:")
    return [
        *script,
        *outputs,
        "design -load packed",
        # A DSP may take over some bits of a register. What it leaves of those has neither a
        # driver nor a reader, and is removed only once the register is cut into bits.
        "simplemap t:$*dff* t:$mux; opt_clean",
        "check -assert",
    ]


def lost_drivers(log: str) -> str | None:
    """Return a message that names the undriven nets, if they are why the script failed."""
    last_check = log.rpartition("Executing CHECK pass")[2]
    nets = sorted({_DECORATION.sub("", net) for net in _UNDRIVEN.findall(last_check)})
    if not nets or "problems in 'check -assert'" not in last_check:
        return None
    named = ", ".join(nets[:_MAX_NAMED])
    if len(nets) > _MAX_NAMED:
        named += f" and {len(nets) - _MAX_NAMED} more"
    return f"the netlist is wrong: after DSP packing there is no driver on {named}"
