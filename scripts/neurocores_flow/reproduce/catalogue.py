"""Every experiment, by its core. A new one is a function, and a line here."""

from collections.abc import Callable

from neurocores.errors import InputError
from neurocores_flow.report import Findings
from neurocores_flow.reproduce import (
    art1,
    elm,
    lvq,
    mlp,
    resnn_accuracy,
    resnn_response,
    resnn_storage,
    resnn_trace,
)
from neurocores_flow.reproduce.lab import Lab

Experiment = Callable[[Lab], Findings]

EXPERIMENTS: dict[str, tuple[Experiment, ...]] = {
    "resnn": (
        resnn_storage.paired_words,
        resnn_response.single_neurons,
        resnn_trace.membrane_trace,
        resnn_storage.storage,
        resnn_response.protocol_and_controls,
        resnn_accuracy.accuracy_against_bits,
    ),
    "lvq": (lvq.cycles_and_memory,),
    "art1": (art1.glyphs,),
    "mlp": (mlp.letters,),
    "elm": (elm.surfaces, elm.bias_bands),
}


def find_cores(name: str | None) -> list[str]:
    """All of them, if none is named."""
    if name is None:
        return list(EXPERIMENTS)
    core = name.lower().removeprefix("nc_")
    if core not in EXPERIMENTS:
        raise InputError(f"no core {name!r}; choose from {', '.join(EXPERIMENTS)}")
    return [core]
