"""The papers' experiments, run again. `catalogue` lists them."""
