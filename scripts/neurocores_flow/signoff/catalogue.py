# SPDX-License-Identifier: Apache-2.0
"""Every gate, in the order in which they run. A new gate is added here."""

from neurocores_flow.signoff import gate_level, soak
from neurocores_flow.signoff.covered import code, plan
from neurocores_flow.signoff.formal import verdict as formal
from neurocores_flow.signoff.mutation import verdict as mutation

_ALL = (plan.GATE, code.GATE, mutation.GATE, formal.GATE, gate_level.GATE, soak.GATE)

GATES = {gate.name: gate for gate in _ALL}
