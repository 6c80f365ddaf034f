"""The parts of the flow that only nc_resnn needs."""
