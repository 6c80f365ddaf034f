# What the page promises, and what shows it; docs/signoff/plan.md gives the form.
nc_elm:
  - feature: Input weights are ±1 to ±128, by shifts and adds
    tests: [ByHand, Weights]
    bins: ["hidden: a weight of 1; a weight of 128; a weight of -128"]
  - feature: The step, and a ReLU that rounds and saturates
    tests: [Activation]
    bins: [activation]
  - feature: Features and outputs saturate, and no sum wraps
    tests: [Extremes]
    bins:
      - "hidden: the largest; the least; a feature saturates"
      - "outputs: all on at the largest weight; all on at the least weight; saturates high; saturates low"
  - feature: The largest output is the label, the first of equals
    tests: [Winners]
    bins: ["outputs: the first wins; the last wins; a tie"]
  - feature: A build runs any model that fits, whatever `LANES` and `TAPS`
    tests: [Sizes]
    bins:
      - "size: one input; one neuron; one output; full; neurons that LANES divides"
      - "size: more than LANES, with a remainder; more inputs than TAPS, with a remainder"
  - feature: Any other is no model
    tests: [NoModel]
    bins: [model]
  - feature: Samples follow each other at the formula's rate
    tests: [Rates, PaperSpeed]
    bins: ["size: the inputs set the pace; a group every 1; a group every 2; a group every 3; a group every 4"]
  - feature: It gives what the estimators predict
    tests: [Surfaces, RealRows]
  - feature: A reset in a sample leaves the core usable
    tests: [ResetSweep]
