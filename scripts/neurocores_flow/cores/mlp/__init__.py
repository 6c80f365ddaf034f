"""The parts of the flow that only nc_mlp needs."""
