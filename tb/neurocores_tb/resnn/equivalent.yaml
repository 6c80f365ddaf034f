# Model-written arguments that a mutant cannot be seen. See docs/signoff/mutation.md.
- key: 900c350b04a4
  line: if (clear) line_q <= '0;
  change: $mux B[14] stuck at 1 (towards u_engine.u_currents.u_fetch.u_unpair.u_tag.in[9])
  why: >-
    It is the value after a reset of a role bit whose valid bit is low. nc_idct decodes a beat only
    when it takes it, and the slice before it ignores `ready` while it is empty.
- key: 030a4d48a243
  line: if (clear) line_q <= '0;
  change: $mux B[15] inverted (towards u_engine.u_currents.u_fetch.u_unpair.u_tag.in[10])
  why: >-
    It is the value after a reset of a role bit whose valid bit is low. nc_idct decodes a beat only
    when it takes it, and the slice before it ignores `ready` while it is empty.
- key: 2600095fb3ae
  line: if (finished) begin
  change: $mux A[12] inverted (u_engine.u_neurons.u_counts.write_data[12])
  why: >-
    count_q is read only with count_valid_q, in the cycle after it is loaded.
- key: 2f10e0e9dcde
  line: entered_q <= state_d != state_q;
  change: $ne B[2] stuck at 0 (u_engine.state_q[2])
  why: >-
    Only REPORT has bit 2. entered_q now stays high in that state, but nc_resnn_report ignores
    `start` until its last word has left, which ends the state. LOAD follows, and does not use
    entered_q.
- key: 48eb707d805e
  line: always_ff @(posedge clk) begin
  change: $dff D[16] inverted (towards u_engine.u_currents.u_idct.u_basis.g_rows.u_rows.u_basis_sums.write_data[16])
  why: >-
    The bit is loaded inverted and then flips in each cycle. Every memory takes wdata in the same
    cycle of an access, the fourth, when it is right. No register has a bit 16.
- key: 12d3247b88ab
  line: if (enable) begin
  change: $mux A[17] inverted (u_engine.u_neurons.g_unit[0].u_izhikevich.u_gain_v.g_parallel.high_low_q[17])
  why: >-
    A is taken only while the ring stalls. With one neuron unit its out_ready is always high, so it
    never does.
