// SPDX-License-Identifier: Apache-2.0
// Keeps the scores as the lanes give them, finds the argmax (first of ties), and then sends the
// result: a word with the status and that label, then the scores, a word a cycle.
`default_nettype none

module nc_bnn_report #(
    parameter int OUTPUTS = 10,
    parameter int LANES   = 4,
    parameter int SUM_W   = 16,

    // Derived; do not set.
    parameter int INDEX_W  = nc_pkg::index_w(OUTPUTS),
    parameter int WORD_W   = nc_bnn_pkg::WORD_W,
    parameter int ERRORS_W = nc_bnn_pkg::ERRORS_W
) (
    input wire clk,
    input wire rst,

    input wire [INDEX_W-1:0] last_output,

    input wire                begun,    // pulse: a sample is taken up
    input wire [ERRORS_W-1:0] errors,   // with it
    input wire                refused,  // pulse: one of its layers cannot run

    input wire                    scan,     // pulse: the next cycle has a pass's first total
    input wire signed [SUM_W-1:0] total,
    input wire                    doubled,  // a total is twice the score

    output logic              out_valid,
    input  wire               out_ready,
    output logic [WORD_W-1:0] out_data,
    output logic              out_last
);

  localparam int PASS_W = nc_bnn_pkg::PASS_W;
  localparam int LANE_W = nc_pkg::index_w(LANES);
  localparam int SIZE_W = nc_bnn_pkg::SIZE_W;

  logic scanning_q, valid_q, first_q, last_q, decided_q, in_body_q;
  logic [LANE_W-1:0] lane_q;
  logic [INDEX_W-1:0] next_q, index_q, label_q, sent_q;
  logic [ERRORS_W-1:0] errors_q;
  logic signed [SUM_W-1:0] score_q, best_q, stored;

  wire ends_pass = lane_q == LANE_W'(LANES - 1) || PASS_W'(next_q) == '1;
  wire sending = out_valid && out_ready;

  always_ff @(posedge clk) begin
    lane_q <= scan ? '0 : lane_q + 1'b1;
    scanning_q <= scan || (scanning_q && !ends_pass && next_q != last_output);
    if (scanning_q) next_q <= next_q + 1'b1;
    {valid_q, index_q} <= {scanning_q, next_q};
    {first_q, last_q} <= {next_q == '0, next_q == last_output};
    score_q <= total >>> doubled;

    if (valid_q && (first_q || score_q > best_q)) {best_q, label_q} <= {score_q, index_q};
    decided_q <= valid_q && last_q;
    if (decided_q) out_valid <= 1'b1;

    if (sending) begin
      {out_valid, in_body_q} <= {!out_last, 1'b1};
      {out_last, sent_q} <= {sent_q == last_output, sent_q + 1'b1};
    end
    if (begun) begin
      {next_q, label_q, sent_q, in_body_q} <= '0;
      errors_q  <= errors;
      out_valid <= errors != '0;
      out_last  <= errors == ERRORS_W'(nc_pkg::STATUS_NO_MODEL);
    end
    if (refused) {out_valid, out_last, errors_q} <= {2'b11, ERRORS_W'(nc_pkg::STATUS_NO_MODEL)};

    if (rst) {scanning_q, valid_q, decided_q, out_valid} <= '0;
  end

  nc_ram #(
      .WIDTH(SUM_W),
      .DEPTH(OUTPUTS)
  ) u_scores (
      .clk,
      .write        (valid_q),
      .write_address(index_q),
      .write_data   (score_q),
      .read         (sending),
      .read_address (sent_q),
      .read_data    (stored)
  );

  wire [WORD_W-1:0] score = WORD_W'(stored);

  assign out_data = !in_body_q ? {SIZE_W'(label_q), SIZE_W'(errors_q)}
                  : errors_q == '0 ? score : '0;

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && (begun || scan))
      assert (!out_valid && !scanning_q)
      else $error("new scores came before the last ones had left");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
