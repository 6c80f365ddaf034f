# The features that every core inherits; docs/signoff/plan.md gives the form.
- feature: A frame may pause between beats
  tests: [Stalls, FullFrames, Gaps]
  bins: [pacing]
- feature: A beat or a bus response may wait for any number of cycles
  tests: [StallLengths, HeldResponses]
- feature: A short or long frame is marked, and the next is right
  tests: [BadFrames, FrameLengths, RefusalOrders]
  bins: [framing]
- feature: The registers and memories are those of the map
  tests: [Registers, DataBits, AnyOrder]
  bins: ["bus: reset value; memory read back"]
- feature: A wrong access answers SLVERR and changes nothing
  tests: [Registers, DataBits, Aliases]
  bins: ["bus: read-only; unmapped; part of a word"]
- feature: A sample takes the cycles of the formula, no more and no fewer
  tests: [CycleCounts, LateSamples]
- feature: A bus access takes a fixed number of cycles
  tests: [BusCycles]
- feature: Reads and writes take turns
  tests: [FairBus]
- feature: An error flag stays until it is cleared
  tests: [ErrorFlags]
- feature: The counters count, modulo 2^`COUNTER_W`
  tests: [Counters]
  bins: [counters]
- feature: The core is busy for as long as any sample is inside
  tests: [FullOfFrames]
- feature: An access never disturbs a sample
  tests: [BusDuringSample]
  bins: ["bus: refused while busy; racing a sample"]
- feature: The model can change under `hold`
  tests: [Reload]
  bins: ["bus: reload under hold"]
- feature: Reset clears the registers and keeps the model
  tests: [ResetInFrame, ResetInAccess, AfterReset]
- feature: The core runs from init files, with no bus access
  tests: [Preloaded]
  bins: ["bus: init file"]
- feature: With no init files it starts with no model
  tests: [Blank]
