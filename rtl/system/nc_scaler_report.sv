// SPDX-License-Identifier: Apache-2.0
// Keeps what the scaler found in each frame until the core's result passes, and puts it into the
// status byte. Latency 0.
//
// To the core every bad frame is too long, so its error gives way to the true one. A core with
// no model still says so.
`default_nettype none

module nc_scaler_report (
    input wire clk,
    input wire rst,

    input  wire                              far,     // a value of the current frame is far outside
    input  wire                              ended,   // the current frame ends, with these errors
    input  wire  [nc_pkg::STATUS_ERRORS-1:0] errors,
    output logic                             room,    // for another frame

    input  wire                         result_beat,
    input  wire                         result_last,
    input  wire  [nc_pkg::STATUS_W-1:0] core_byte,    // the lowest of the current beat
    output logic [nc_pkg::STATUS_W-1:0] result_byte
);

  localparam int ERRORS = nc_pkg::STATUS_ERRORS;
  localparam int INDEX_W = 2;

  logic [ERRORS:0] found_q[2**INDEX_W];  // the flag, and then the errors
  logic [INDEX_W:0] head_q, tail_q;
  logic far_q, mid_result_q;

  wire [ERRORS:0] found = found_q[head_q[INDEX_W-1:0]];
  wire has_model = (core_byte & nc_pkg::STATUS_NO_MODEL) == '0;
  wire flagged = found[ERRORS] && core_byte[ERRORS-1:0] == '0;
  wire replaced = found[ERRORS-1:0] != '0 && has_model;

  assign room = (head_q ^ tail_q) != {1'b1, INDEX_W'(0)};
  assign result_byte = mid_result_q ? core_byte : {
    core_byte[nc_pkg::STATUS_W-1] || flagged,
    core_byte[nc_pkg::STATUS_W-2:ERRORS],
    replaced ? found[ERRORS-1:0] : core_byte[ERRORS-1:0]
  };

  always_ff @(posedge clk) begin
    if (far) far_q <= 1'b1;
    if (ended) begin
      found_q[tail_q[INDEX_W-1:0]] <= {far_q, errors};
      tail_q <= tail_q + 1'b1;
      far_q  <= 1'b0;
    end
    if (result_beat) mid_result_q <= !result_last;
    if (result_beat && !mid_result_q) head_q <= head_q + 1'b1;
    if (rst) {head_q, tail_q, far_q, mid_result_q} <= '0;
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && ended)
      assert (room && !far)
      else $error("a frame ends with no room, or before its last flag");
    if (!rst && result_beat && !mid_result_q)
      assert (head_q != tail_q)
      else $error("a result with no sample inside");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
