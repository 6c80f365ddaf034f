"""The gate `mutation`: the tests notice small faults in a design's netlist."""
