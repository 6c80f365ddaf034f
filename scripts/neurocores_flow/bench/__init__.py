"""Measures the speed and area of the cores, and the speed of the simulators and models."""
