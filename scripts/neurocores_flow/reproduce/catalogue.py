"""Every experiment, by its core. A new one is a function, and a line here."""

from collections.abc import Callable

from neurocores_flow.cli.selection import chosen
from neurocores_flow.reports.findings import Findings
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
    return chosen("core", [name or ""], {core: core for core in EXPERIMENTS})
