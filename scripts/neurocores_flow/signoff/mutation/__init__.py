"""The gate `mutation`: the tests notice small faults in a core's netlist."""
