"""Speed and area: of the cores, of their rivals, and of the suite itself. See `catalogue`."""
