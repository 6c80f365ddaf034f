# Model-written arguments that a mutant cannot be seen. See docs/signoff/mutation.md.
- key: a2276bd5c40a
  line: elsif (state_q = drain) then
  change: $mux A[2] inverted (u_engine.g_learn_u_teacher.state_q[2])
  why: >-
    A is taken only when state_q is none of its five states. A reset makes it idle, and every
    assignment gives it one of the five.
