"""Every toplevel against its integer model, in each configuration and on each simulator."""

from neurocores_flow.regression.simulations import simulation_tests
from neurocores_tb.catalogue import TOPLEVELS

TestRtl = simulation_tests(TOPLEVELS.values())
