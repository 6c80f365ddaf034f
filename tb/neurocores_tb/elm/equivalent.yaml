# Why each mutant is believed equivalent, written by a language model. See docs/signoff/mutation.md.
- key: 107567c5e1b3
  line: if (selected) begin
  change: $mux A[0] inverted (u_engine.u_products.u_weights.chosen_q[1])
  why: >-
    A is taken only while the table is not selected. An access reloads chosen_q in its first cycle,
    and writes or answers in its last.
- key: fc9d8323d77a
  line: 'address <= nc_pkg::WORD_ADDR_W''((s_axil_awready ? s_axil_awaddr : s_axil_araddr) >> 2);'
  change: $mux B[12] inverted while bit 21 is 1 (u_shell.u_slave.s_axil_awaddr[12])
  why: >-
    This build maps no address with bit 21 set, so the write is refused whatever its bit 12.
- key: 7f21b5cb7727
  line: 'if (entered != left) in_flight_q <= in_flight_q + (entered ? IN_FLIGHT_W''(1) : ''1);'
  change: $mux A[5] stuck at 0 (u_shell.in_flight_q[5])
  why: >-
    Bit 5 needs 32 samples inside. The slices, gearboxes, two sample buffers and four slots hold
    fewer than 20.
