"""From a table's rows to a fitted estimator, and how far to trust it. See docs/train.md."""
