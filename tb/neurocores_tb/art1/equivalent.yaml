# Why each mutant is believed equivalent, written by a language model. See docs/signoff/mutation.md.
- key: 2a5153d0dc0a
  line: 'buffer_q <= push ? kept | (BUFFER_W''(in_data) << (CHUNK_W * offset)) : kept;'
  change: $or A[2] stuck at 0 (u_shell.u_frame_out.kept[2])
  why: >-
    A result is two whole beats, so the next is pushed only into an empty buffer. `kept` is then
    zero.
- key: fd96a2899883
  line: end else if (complete) begin
  change: $mux A[0] stuck at 0 (u_shell.u_frame_in.overrun_q)
  why: >-
    A is taken only before the frame is complete. overrun_q is set only after that, and cleared with
    bytes_q.
- key: cc8ff71ddf93
  line: always_ff @(posedge clk) begin
  change: $dff Q[5] inverted while bit 1 is 1 (u_engine.u_array.g_lane[1].u_lane.u_weight.u_flags.in[1])
  why: >-
    It raises `measure` during an update, long after that sample's search. The choice takes
    no count then, and the next search starts each count anew.
- key: 53593b565445
  line: if (valid) begin
  change: $mux A[4] inverted while bit 0 is 0 (u_engine.u_array.g_lane[1].u_lane.u_overlap.terms[4])
  why: >-
    A is taken when no slice is counted, and in the next cycle terms_valid is low, so the term is
    not added.
