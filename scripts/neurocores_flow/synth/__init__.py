"""From a core and its parameters to resources and a clock rate, with Yosys and nextpnr."""
