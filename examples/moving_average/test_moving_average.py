# SPDX-License-Identifier: Apache-2.0
"""`pytest` runs every test of testbench.py on every simulator. `pytest -k Stalls` picks one."""

from pathlib import Path

from neurocores_flow.regression.simulations import simulation_tests

TestDesign = simulation_tests(Path(__file__).parent)
