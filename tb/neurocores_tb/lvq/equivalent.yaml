# Model-written arguments that a mutant cannot be seen. See docs/signoff/mutation.md.
- key: 04ed25809f2b
  line: if (excess /= 0 and (not excess) /= 0) then
  change: $not Y[9] stuck at 0 (towards u_engine.g_learn_u_teacher.write_data[0])
  why: >-
    It matters only if the sign and bits 16 to 8 of moved_q are set while bit 17 is not, so below
    -2^17. A cell of at most 2^8 halves moves by at most 2^16 + 1.
- key: 20c911d74b51
  line: if rising_edge(clk) then
  change: $dff Q[0] stuck at 1 (u_engine.u_winner.found)
  why: >-
    `found` is read only at a prototype that is not the first of its search. Every prototype is
    eligible for the winner, so the first has set it by then.
- key: 2032121c81ab
  line: if rising_edge(clk) then
  change: $mux Y[0] stuck at 1 (towards u_engine.u_winner.found)
  why: >-
    `found` is read only at a prototype that is not the first of its search. Every prototype is
    eligible for the winner, so the first has set it by then.
- key: 1f75e3a9c0ea
  line: if rising_edge(clk) then
  change: $mux A[7] stuck at 0 (u_engine.g_learn_u_teacher.rise_q[7])
  why: >-
    A is taken only in idle. rise_q is loaded in every other state, and first used for a write
    several cycles after `decide`.
- key: d86ec37916d3
  line: level_q - OUT_CELLS when pop = '1' else
  change: $sub Y[0] stuck at 1 (towards u_shell.u_frame_out.left[0])
  why: >-
    The difference is taken only for a beat that leaves and is not a frame's last. At DATA_W = 80 a
    result is one beat.
- key: 8a41ddf82d6f
  line: elsif (state_q = decide) then
  change: $mux B[1] inverted (towards u_engine.g_learn_u_teacher.write_dimension[1])
  why: >-
    Nothing is written in `decide`, and `find` zeroes write_dimension before the next write.
- key: 9728924c1e87
  line: write         <= in_valid and in_ready and started_q;
  change: $and Y[0] stuck at 1 (u_engine.u_samples.u_features.write)
  why: >-
    The extra writes go to the half that is filling, at index_q. That is a feature that is still to
    come, or a place past the sample's last: the half has 8, for at most 7 features.
- key: 44973afb3553
  line: if (s_axil_awready = '1') then
  change: $mux A[10] inverted while bit 19 is 1 (towards u_shell.u_slave.address[10])
  why: >-
    This build maps no address with bit 19 set, so the access is refused whatever its bit 10.
