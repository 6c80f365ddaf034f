# Why each mutant is believed equivalent, written by a language model. See docs/signoff/mutation.md.
- key: d8f4917da7e7
  line: if (excess /= 0 and (not excess) /= 0) then
  change: $not Y[9] stuck at 0 (towards u_engine.g_learn_u_update.write_data[0])
  why: >-
    It matters only if the sign and bits 16 to 8 of moved_q are set while bit 17 is not, so below
    -2^17. An entry of at most 2^8 halves moves by at most 2^16 + 1.
- key: 97a130cb5095
  line: if rising_edge(clk) then
  change: $dff Q[0] stuck at 1 (u_engine.u_winner.found)
  why: >-
    `found` is read only at a prototype that is not the first of its search. Every prototype is
    eligible for the winner, so the first has set it by then.
- key: 7186f05de9aa
  line: if rising_edge(clk) then
  change: $mux Y[0] stuck at 1 (towards u_engine.u_winner.found)
  why: >-
    `found` is read only at a prototype that is not the first of its search. Every prototype is
    eligible for the winner, so the first has set it by then.
- key: 3ac353408bf5
  line: if rising_edge(clk) then
  change: $mux A[7] stuck at 0 (u_engine.g_learn_u_update.rise_q[7])
  why: >-
    A is taken only in idle. rise_q is loaded in every other state, and first used for a write
    several cycles after `decide`.
- key: d5843f9a3f1a
  line: level_q - OUT_CHUNKS when pop = '1' else
  change: $sub Y[0] stuck at 1 (towards u_shell.u_frame_out.remaining[0])
  why: >-
    The difference is taken only for a beat that leaves and is not a frame's last. At DATA_W = 80 a
    result is one beat.
- key: 42c8db4713fa
  line: elsif (state_q = decide) then
  change: $mux B[1] inverted (towards u_engine.g_learn_u_update.write_dimension[1])
  why: >-
    Nothing is written in `decide`, and `find` zeroes write_dimension before the next write.
- key: 97443a3f807b
  line: write         <= in_valid and in_ready and started_q;
  change: $and Y[0] stuck at 1 (u_engine.u_samples.u_features.u_array.write)
  why: >-
    The extra writes go to the half that is filling, at index_q. That is a feature that is still to
    come, or a place past the sample's last: the half has 8, for at most 7 features.
- key: 44973afb3553
  line: if (s_axil_awready = '1') then
  change: $mux A[10] inverted while bit 19 is 1 (towards u_shell.u_slave.address[10])
  why: >-
    This build maps no address with bit 19 set, so the access is refused whatever its bit 10.
