# What the design promises. Each of its own tests and cover points must belong to a feature.
frame_sum:
  - feature: It sums a frame of any length
    tests: [FullRate]
    bins: [length, "sum: exact"]
  - feature: The sum saturates, and never wraps
    tests: [Extremes]
    bins: ["sum: saturated high; saturated low"]
