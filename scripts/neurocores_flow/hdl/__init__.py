"""HDL handling: converting VHDL, linting, and the ports that every core has."""
