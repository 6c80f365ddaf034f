"""Every toplevel against its integer model, in each configuration and on each simulator."""

import pytest

from neurocores_flow.regression.draws import draw
from neurocores_flow.regression.ledger import COVERAGE_PROPERTY
from neurocores_flow.regression.matrix import matrix
from neurocores_flow.regression.plugin import seeds
from neurocores_flow.regression.soak import soak
from neurocores_flow.sim.runner import simulate
from neurocores_tb.catalogue import TOPLEVELS


def label(run):
    changes = run.build.changes(run.toplevel.build).replace(" ", ",")
    return f"{run.toplevel.name}-{run.simulator}-{changes or run.test or 'default'}"


def pytest_generate_tests(metafunc):
    if drawn := seeds(metafunc.config):
        runs = [draw(toplevel, seed) for seed in drawn for toplevel in TOPLEVELS.values()]
        metafunc.parametrize("run", runs, ids=lambda run: f"{label(run)}-seed{run.seed}")
    else:
        runs = [run for toplevel in TOPLEVELS.values() for run in matrix(toplevel)]
        metafunc.parametrize("run", runs, ids=label)


def test_rtl_equals_the_integer_model(run, record_property, pytestconfig):
    if seeds(pytestconfig):
        # Each run must hit the bins that its build reaches. The whole plan needs the large builds.
        if failure := soak(run):
            pytest.fail(str(failure), pytrace=False)
    else:
        outcome = simulate(run)
        assert outcome.passed, "\n".join(outcome.failures)
        record_property(COVERAGE_PROPERTY, (run.toplevel.name, outcome.hits))
