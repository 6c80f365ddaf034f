"""Golden models of the neurocores HDL cores."""
