"""Every toplevel against its integer model, in each configuration and on each simulator."""

import pytest

from coverage_gate import PROPERTY, matrix
from neurocores_flow.simulate import simulate
from neurocores_tb.catalogue import TOPLEVELS


def label(run):
    changes = run.build.changes(run.toplevel.build).replace(" ", ",")
    return f"{run.toplevel.name}-{run.simulator}-{changes or 'default'}"


@pytest.mark.parametrize(
    "run", [run for toplevel in TOPLEVELS.values() for run in matrix(toplevel)], ids=label
)
def test_rtl_equals_the_integer_model(run, record_property):
    outcome = simulate(run)
    assert outcome.passed, "\n".join(outcome.failures)
    record_property(PROPERTY, (run.toplevel.name, outcome.hits))
