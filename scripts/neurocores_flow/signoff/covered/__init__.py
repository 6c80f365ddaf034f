"""The gates `plan` and `coverage`, which judge the same simulations."""
