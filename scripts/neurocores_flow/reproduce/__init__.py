"""What the papers' experiments share. Each core lists its own in `cores/CORE/experiments`."""
