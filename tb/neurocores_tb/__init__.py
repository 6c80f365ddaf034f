"""The pyuvm environment and the testbench of each toplevel."""
