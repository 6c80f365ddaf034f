// SPDX-License-Identifier: Apache-2.0
// Converts each frame of beats to the engine's word width, and checks its length.
// Latency 2; the narrower side moves every cycle.
//
// A frame is good if it has the fewest beats that hold `length` words. A short one ends early,
// and a long one is cut off; the last word comes only when the frame has ended, with its status.
// With LENGTHS = 2, `length` holds two: the upper is that of a frame whose first word is even.
`default_nettype none

module nc_frame_in #(
    parameter int BEAT_BYTES = 2,
    parameter int WORD_BYTES = 2,
    parameter int MAX_LENGTH = 16,
    parameter int LENGTHS    = 1,

    // Derived; do not set.
    parameter int LENGTH_W = nc_pkg::count_w(MAX_LENGTH)
) (
    input  wire                         clk,
    input  wire                         rst,
    input  wire  [LENGTHS*LENGTH_W-1:0] length,     // 1 or more; stable while a frame is inside
    input  wire                         in_valid,
    output logic                        in_ready,
    input  wire  [    8*BEAT_BYTES-1:0] in_data,
    input  wire                         in_last,
    output logic                        out_valid,
    input  wire                         out_ready,
    output logic [    8*WORD_BYTES-1:0] out_data,
    output logic                        out_last,
    output logic [nc_pkg::STATUS_W-1:0] out_status  // valid with out_last
);

  generate
  if (MAX_LENGTH < 1) begin : g_bad_max_length
    $fatal(1, "nc_frame_in: MAX_LENGTH must be at least 1");
  end
  endgenerate

  generate
  if (LENGTHS < 1 || LENGTHS > 2) begin : g_bad_lengths
    $fatal(1, "nc_frame_in: LENGTHS must be 1 or 2");
  end
  endgenerate

  localparam int BYTES_W = nc_pkg::count_w(MAX_LENGTH * WORD_BYTES + BEAT_BYTES);

  // Beats: was the frame's last beat the one that completes it?

  logic [BYTES_W-1:0] bytes_q;  // bytes of the frame, including the current beat
  logic overrun_q;
  logic [nc_pkg::STATUS_W-1:0] status_q;  // status of the frame that ends in the gearbox

  wire complete;

  always_ff @(posedge clk) begin
    if (in_valid && in_ready) begin
      if (in_last) begin
        status_q <= overrun_q ? nc_pkg::STATUS_LONG
                  : complete ? nc_pkg::STATUS_GOOD : nc_pkg::STATUS_SHORT;
        bytes_q <= BYTES_W'(BEAT_BYTES);
        overrun_q <= 1'b0;
      end else begin
        bytes_q <= bytes_q + BYTES_W'(BEAT_BYTES);  // it wraps only after an overrun
        if (complete) overrun_q <= 1'b1;
      end
    end
    if (rst) begin
      bytes_q   <= BYTES_W'(BEAT_BYTES);
      overrun_q <= 1'b0;
    end
  end

  // Words: the final one waits in out_data while padding and surplus are dropped.

  logic word_valid, word_last;
  logic [8*WORD_BYTES-1:0] word;
  logic [LENGTH_W-1:0] number_q;  // counts words from 1, and stops at length
  logic surplus_q;

  wire word_ready = out_ready || !out_valid;
  wire final_word;

  generate
  if (LENGTHS == 1) begin : g_one_length
    assign complete   = bytes_q >= BYTES_W'(length) * BYTES_W'(WORD_BYTES);
    assign final_word = number_q == length;
  end else begin : g_two_lengths
    logic first_q;  // the current beat starts its frame
    logic [LENGTH_W-1:0] chosen_q;  // the length of the frame in the gearbox

    wire [LENGTH_W-1:0] chosen = !first_q ? chosen_q
                               : in_data[0] ? length[0+:LENGTH_W] : length[LENGTH_W+:LENGTH_W];

    assign complete   = bytes_q >= BYTES_W'(chosen) * BYTES_W'(WORD_BYTES);
    assign final_word = number_q == chosen_q;

    always_ff @(posedge clk) begin
      if (in_valid && in_ready) {first_q, chosen_q} <= {in_last, chosen};
      if (rst) first_q <= 1'b1;
    end
  end
  endgenerate

  nc_gearbox #(
      .IN_BYTES (BEAT_BYTES),
      .OUT_BYTES(WORD_BYTES)
  ) u_gearbox (
      .clk, .rst, .in_valid, .in_ready, .in_data, .in_last,
      .out_valid(word_valid),
      .out_ready(word_ready),
      .out_data (word),
      .out_last (word_last)
  );

  always_ff @(posedge clk) begin
    if (word_ready) out_valid <= word_valid && (word_last || !final_word);
    if (word_ready && word_valid) begin
      if (!surplus_q) out_data <= word;
      out_last   <= word_last;
      out_status <= status_q;
      surplus_q  <= final_word && !word_last;
      if (word_last) number_q <= LENGTH_W'(1);
      else if (!final_word) number_q <= number_q + 1'b1;
    end
    if (rst) begin
      out_valid <= 1'b0;
      number_q  <= LENGTH_W'(1);
      surplus_q <= 1'b0;
    end
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  logic [LENGTHS*LENGTH_W-1:0] length_q;

  wire holds_frame = word_valid || overrun_q || bytes_q != BYTES_W'(BEAT_BYTES);

  always @(posedge clk) begin
    length_q <= length;
    if (!rst && holds_frame)
      assert (length === length_q && |length[0+:LENGTH_W] && |length[(LENGTHS-1)*LENGTH_W+:LENGTH_W])
      else $error("the length is zero, or changed while a frame is inside");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
