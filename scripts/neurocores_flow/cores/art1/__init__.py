"""The parts of the flow that only nc_art1 needs."""
