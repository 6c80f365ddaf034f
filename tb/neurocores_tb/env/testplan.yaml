# The features that every design inherits; docs/signoff/plan.md gives the form.
- feature: Each result equals the golden model's, in order and within its cycles
  tests: [FullRate]
  bins: ["handshake: no stall; more samples queued"]
- feature: No stall loses, repeats or changes a result
  tests: [Stalls, Blocked]
  bins: ["handshake: sample held back; result held back"]
- feature: One cycle of reset drops the samples inside
  tests: [Reset]
  bins: ["handshake: first after a reset"]
