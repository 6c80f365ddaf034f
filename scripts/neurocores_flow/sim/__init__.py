"""The runner: it builds a simulation, runs it, and judges what it leaves."""
