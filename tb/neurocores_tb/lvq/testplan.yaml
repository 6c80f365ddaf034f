# What the page promises, and what shows it; docs/signoff/plan.md gives the form.
nc_lvq:
  - feature: The nearest prototype by Manhattan distance wins, the first of equals
    tests: [PaperExample, Winners, CloseCalls]
    bins: ["search: the first wins; the last wins; a tie; distance zero"]
  - feature: Features saturate, and no distance wraps
    tests: [Extremes]
    bins: ["search: the largest distance; a feature saturates"]
  - feature: A build runs any model that fits, whatever `LANES`
    tests: [Sizes]
    bins: [size]
  - feature: Any other is no model
    tests: [NoModel]
    bins: [model]
  - feature: LVQ1 and the margin rule move prototypes, which saturate
    tests: [Lessons, Steps, WaitingLessons, Labels]
    bins: ["lesson: LVQ1 towards; LVQ1 away; margin moves two; step 0; step 15; saturates high; saturates low"]
  - feature: The margin decides what is a lesson
    tests: [MarginEdge]
    bins: ["lesson: margin lacks a class; margin just missed; margin just kept"]
  - feature: Each lesson sees the one before, as in `partial_fit`
    tests: [Lessons, RealRows]
    bins: ["lesson: the same prototype twice running"]
  - feature: A reset in a lesson leaves the core usable
    tests: [ResetSweep]
  - feature: Its speed at the paper's size
    tests: [PaperSpeed]
