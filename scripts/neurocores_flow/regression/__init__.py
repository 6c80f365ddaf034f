"""The regression: its runs, fixed and drawn, its shards, and the account of what ran."""
