"""Measures a core's resources and clock rate, with Yosys and nextpnr."""
