// SPDX-License-Identifier: Apache-2.0
// Saturates the finished totals, finds the argmax (first of ties), and queues SLOTS results: a word
// with the status and that label, then the outputs. Latency 5 from the last total, a word a cycle.
`default_nettype none

module nc_elm_report #(
    parameter int OUTPUTS = 5,
    parameter int TOTAL_W = 33,

    // Derived; do not set.
    parameter int OUTPUT_W = nc_elm_pkg::OUTPUT_W
) (
    input wire clk,
    input wire rst,

    /* verilator lint_off UNUSEDSIGNAL */  // only the last group matters
    input wire nc_elm_pkg::step_t   added,
    /* verilator lint_on UNUSEDSIGNAL */
    input wire signed [TOTAL_W-1:0] total,

    output logic                out_valid,
    input  wire                 out_ready,
    output logic [OUTPUT_W-1:0] out_data,
    output logic                out_last
);

  localparam int INDEX_W = nc_pkg::index_w(OUTPUTS);
  localparam int ERRORS_W = nc_elm_pkg::ERRORS_W;
  localparam int LABEL_W = nc_elm_pkg::LABEL_W;
  localparam logic [ERRORS_W-1:0] NO_MODEL = ERRORS_W'(nc_pkg::STATUS_NO_MODEL);

  logic valid_q, first_q, last_q, decided_q;
  logic [ERRORS_W-1:0] errors_q, decided_errors_q;
  logic [INDEX_W-1:0] index_q, label_q;
  logic signed [OUTPUT_W-1:0] saturated, output_q, best_q;

  nc_narrow #(
      .IN_W (TOTAL_W),
      .OUT_W(OUTPUT_W)
  ) u_saturate (
      .in (total),
      .out(saturated)
  );

  always_ff @(posedge clk) begin
    valid_q <= added.valid && added.last_group;
    {first_q, last_q, errors_q} <= {added.first, added.last, added.errors};
    index_q <= added.first ? '0 : index_q + 1'b1;
    output_q <= added.errors == '0 ? saturated : '0;

    // Each result's first output restarts the argmax, so idle cycles do no harm.
    if (first_q || output_q > best_q) {best_q, label_q} <= {output_q, index_q};
    decided_q <= valid_q && last_q;
    decided_errors_q <= errors_q;

    if (rst) {valid_q, decided_q} <= '0;
  end

  logic head_valid, body_valid, body_last;
  logic [ERRORS_W-1:0] head_errors;
  logic [INDEX_W-1:0] head_label;
  logic [OUTPUT_W-1:0] body;
  logic in_body_q;

  nc_queue #(
      .WIDTH(INDEX_W + ERRORS_W),
      .DEPTH(nc_elm_pkg::SLOTS)
  ) u_heads (
      .clk, .rst,
      .in_valid (decided_q),
      .in_data  ({label_q, decided_errors_q}),
      .out_valid(head_valid),
      .out_ready(out_ready && !in_body_q),
      .out_data ({head_label, head_errors})
  );

  nc_queue #(
      .WIDTH(1 + OUTPUT_W),
      .DEPTH(nc_elm_pkg::SLOTS << $clog2(OUTPUTS))
  ) u_bodies (
      .clk, .rst,
      .in_valid (valid_q && errors_q != NO_MODEL),
      .in_data  ({last_q, output_q}),
      .out_valid(body_valid),
      .out_ready(out_ready && in_body_q),
      .out_data ({body_last, body})
  );

  assign out_valid = in_body_q ? body_valid : head_valid;
  assign out_last  = in_body_q ? body_last : head_errors == NO_MODEL;
  assign out_data  = in_body_q ? body : {LABEL_W'(head_label), (OUTPUT_W - LABEL_W)'(head_errors)};

  always_ff @(posedge clk) begin
    if (out_valid && out_ready) in_body_q <= !out_last;
    if (rst) in_body_q <= 1'b0;
  end

endmodule

`default_nettype wire
