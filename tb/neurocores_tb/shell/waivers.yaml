# Code that no legal build or stimulus can cover; docs/signoff/coverage.md gives the form.
- file: common/nc_frame_in.*
  signals: ["status_q[7:2]", "out_status[7:2]"]
  reason: The status of a frame is only ever good, short or long, which are bits 1 and 0.
- file: common/nc_frame_in.sv
  text: ["always_ff @(posedge clk) begin"]
  reason: >-
    The process that chooses between two lengths. Only nc_mlp has two, and it takes the VHDL twin; a
    proof holds both twins to that choice.
