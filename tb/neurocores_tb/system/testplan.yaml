# Each documented feature, with its tests and bins; docs/signoff/plan.md gives the form.
nc_port_harness:
  - feature: A sample of any length reaches the core at any `DATA_W`, and its result can be read
    tests: [Lengths]
    bins: ["access: the longest sample; a part of a word; a result; after a result's end"]
  - feature: A start drops the sample before, and the core learns nothing from a part of one
    tests: [Abandoned]
    bins: [dropped, "access: a start of nothing; no sample"]
  - feature: No access waits for the core
    tests: [HeldCore]
    bins: ["access: a result on its way; no result to read"]
  - feature: Misuse gets SLVERR
    tests: [Misuse]
    bins: ["access: a start that is too long; a word too many; no register; beyond RESULT_BYTES"]

nc_batch:
  - feature: A transfer is cut into samples of either length, and may end inside one
    tests: [FullRate]
    bins: [sample]
  - feature: Results are padded, and joined into one transfer
    tests: [Stalls]
    bins: [result]
  - feature: It does not slow a core
    tests: [DeepCore]
  - feature: A transfer may have any number of samples
    tests: [LongTransfer]
