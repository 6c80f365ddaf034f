# Why each mutant is believed equivalent, written by a language model. See docs/signoff/mutation.md.
- key: ca9d2ee131e0
  line: if (clear) line_q <= '0;
  change: $mux B[14] stuck at 1 (towards u_engine.u_currents.u_fetch.u_unpair.u_tag.in[9])
  why: >-
    It is the value after a reset of a tag bit whose valid bit is low. nc_idct decodes a beat only
    when it takes it, and the slice before it ignores `ready` while it is empty.
- key: 814f0027da16
  line: if (clear) line_q <= '0;
  change: $mux B[15] inverted (towards u_engine.u_currents.u_fetch.u_unpair.u_tag.in[10])
  why: >-
    It is the value after a reset of a tag bit whose valid bit is low. nc_idct decodes a beat only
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
- key: 17b08cb6009d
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
- key: 509fde5306bc
  line: else if (draining_q != '0) draining_q <= draining_q - 1'b1;
  change: $mux B[0] stuck at 0 (towards u_engine.u_currents.u_idct.draining_q[0])
  why: >-
    With two lanes draining_q is at most 1, so one less is 0.
- key: 31c0b3e09b1d
  line: if (advance) begin
  change: $mux A[1] stuck at 1 (u_engine.u_neurons.g_unit[0].u_izhikevich.valid_at[1])
  why: >-
    A is taken only while the ring stalls. With one neuron unit its out_ready is always high, so it
    never does.
- key: b0c8509d13f4
  line: always_ff @(posedge clk) begin
  change: $dff Q[376] inverted while bit 94 is 1 (u_engine.u_neurons.g_unit[0].u_izhikevich.u_a_gap.g_parallel.b_high[7])
  why: >-
    Bit 94 is bit 30 of weight_scale. That is UQ6.20 in this build, so no model sets the bit.
- key: 98cc65fd4f89
  line: 'chain_q <= last_at[SUM] ? sum_q : behind;'
  change: $mux A[15] inverted (u_engine.u_currents.u_idct.g_lane[1].chain_q[15])
  why: >-
    The last lane's sum is passed on at the advance after it is loaded. What follows it down the
    chain is past chain_points_q, and is not valid.
- key: b8c21eba83fe
  line: always_ff @(posedge clk) begin
  change: $dff Q[24] inverted while bit 27 is 1 (u_engine.u_relay.u_offset.product[24])
  why: >-
    The relay advances in every second cycle. In the one between, the register takes its own
    inverted output, so at the advance, when out_time is taken, the bit is right.
- key: 76c8345105cd
  line: always_ff @(posedge clk) begin
  change: $dff Q[15] inverted while bit 17 is 0 (u_engine.u_currents.u_fetch.u_unpair.u_tag.in[10])
  why: >-
    It changes a tag bit only while its valid bit is low. nc_idct decodes a beat only when it takes
    it.
- key: 727aa8c54c3e
  line: if (address == REG_BUILT + ADDR_W'(i)) built_word = BUILT[(SIZES-1-i)*BUS_W+:BUS_W];
  change: $mux A[2] inverted while bit 1 is 0 (towards u_shell.u_regs.built_word[4])
  why: >-
    A reaches the end of the chain only for an address that is no `built` register. That is either a
    register with its own case, or an error, whose data the slave zeroes.
- key: 5d2944b9ee1d
  line: '&& layer.weight_kept <= layer.synapses && layer.delay_kept <= layer.synapses;'
  change: $le B[1] inverted while bit 9 is 1 (u_engine.u_currents.u_fetch.layer[1])
  why: >-
    With bit 9 set, synapses is over SYNAPSES, so shape_fits is low whatever this check says.
