# What the page promises, and what shows it; docs/signoff/plan.md gives the form.
nc_art1:
  - feature: Overlaps are exact, with and without complement coding
    tests: [Extremes]
    bins: [pattern]
  - feature: The choice is exact, and the first of equals wins
    tests: [Winners, Weights]
    bins: [winner]
  - feature: Vigilance is exact
    tests: [Vigilance]
    bins: [vigilance]
  - feature: A lesson refines its template, and the next sees that, as in `partial_fit`
    tests: [Refined, BackToBack, RealRows]
    bins: ["outcome: template shrinks; template stays", learnt]
  - feature: A novel pattern founds a category while one is left
    tests: [Fills]
    bins: ["outcome: first category made; last category made; the build is full; full at a lower limit"]
  - feature: A frozen core learns nothing
    tests: [Freeze]
    bins: ["outcome: matched, frozen; no category, frozen"]
  - feature: ARTMAP tracks the match in a lesson, and else predicts
    tests: [MatchTracking, Labels]
    bins: [artmap]
  - feature: A build runs any model that fits, whatever `LANES` and `SLICE_W`
    tests: [Sizes, Largest]
    bins: [sizes]
  - feature: Any other is no model
    tests: [NoModel]
    bins: [model]
  - feature: A reset in a lesson leaves valid templates
    tests: [ResetInLesson, ResetInTracking]
  - feature: The paper's digits, at its speed
    tests: [Glyphs, PaperSpeed]
