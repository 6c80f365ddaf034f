"""Every gate, in the order in which they run. A new one is a line here."""

from neurocores_flow.signoff import soak
from neurocores_flow.signoff.gate import Gate

_ALL: list[Gate] = [
    soak.GATE,
]

GATES = {gate.name: gate for gate in _ALL}
