# Each documented feature, with its tests and bins; docs/signoff/plan.md gives the form.
nc_bnn:
  - feature: The first layer takes bytes or bits
    tests: [Inputs, SlowSource]
    bins: [input]
  - feature: 3×3 convolution, with or without padding
    tests: [ByHand, Windows]
    bins: [window]
  - feature: 2×2 max-pooling, which drops an odd last row or column
    tests: [Pooling]
    bins: [pooling]
  - feature: A neuron fires when its sum is at least its threshold
    tests: [Thresholds]
    bins: [threshold]
  - feature: The result has every score, and the label; the lowest index wins a tie
    tests: [Extremes, Winners]
    bins: [scores]
  - feature: A build runs any model that fits, whatever `LANES`
    tests: [Channels, Sizes, NeuronCounts, LargeImages, FullBuffer, TwoNetworks]
    bins: [channels, size]
  - feature: A model that does not fit gives the "no model" status
    tests: [NoModel, BadTable]
    bins: [model]
  - feature: A layer that disagrees with the others still ends, in the formula's cycles
    tests: [IgnoredBits, OversizedLayer]
  - feature: CNV takes at most 25,000 cycles an image
    tests: [FinnSpeed]
  - feature: A reset in a sample leaves the core usable
    tests: [ResetSweep]
