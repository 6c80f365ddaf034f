"""The module that cocotb imports. It offers exactly the tests of the runner's job."""

import warnings

import pyuvm

from neurocores_tb.env.job import current_job

# cocotbext-axi also supports cocotb 1, through calls that cocotb 2 frowns on.
warnings.filterwarnings("ignore", category=DeprecationWarning, module="cocotbext")

for _test in current_job().tests:
    pyuvm.test()(_test)
