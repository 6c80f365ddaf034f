"""The gate of the formal proofs."""
