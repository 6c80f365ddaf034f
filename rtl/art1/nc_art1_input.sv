// SPDX-License-Identifier: Apache-2.0
// Receives samples, a slice a cycle, and buffers up to PATTERNS of them until their search is over.
// It offers a search request for the oldest one, and a read port for its slices.
// The request follows the sample's last slice by count_cycles(SLICE_W) + 6 cycles.
`default_nettype none

module nc_art1_input #(
    parameter int INPUTS  = 45,
    parameter int SLICE_W = 64,

    // Derived; do not set.
    parameter int LABEL_W = nc_art1_pkg::LABEL_W,
    parameter int STATUS_W = nc_pkg::STATUS_W,
    parameter int ONES_W = nc_pkg::count_w(INPUTS),
    parameter int SLICES = nc_pkg::ceil_div(nc_art1_pkg::LABEL_W + INPUTS, SLICE_W),
    parameter int SLICE_INDEX_W = nc_pkg::index_w(SLICES)
) (
    input wire clk,
    input wire rst,

    input wire                                 runnable,
    input wire                                 learning,
    input wire                                 supervised,
    input wire                                 complement,
    input wire [nc_art1_pkg::VIGILANCE_FRAC:0] vigilance,
    input wire [                   ONES_W-1:0] inputs,
    input wire [                  SLICE_W-1:0] tail,

    input  wire                 in_valid,
    output logic                in_ready,
    input  wire  [ SLICE_W-1:0] in_data,
    input  wire                 in_last,
    input  wire  [STATUS_W-1:0] in_status,

    output logic                  request_valid,
    input  wire                   request_done,   // pulse: drop the oldest sample
    output nc_art1_pkg::request_t request,

    input  wire  [SLICE_INDEX_W-1:0] step_slice,
    output logic [      SLICE_W-1:0] pattern      // a cycle later; zero beyond the row's end
);

  localparam int PATTERNS = nc_art1_pkg::PATTERNS;
  localparam int SLOT_W = nc_pkg::index_w(PATTERNS);
  localparam int FRAC = nc_art1_pkg::VIGILANCE_FRAC;
  localparam int COUNT_CYCLES = nc_art1_pkg::count_cycles(SLICE_W);
  localparam int ADDR_W = nc_pkg::index_w(SLICES * PATTERNS);

  // Store the slice, and count its ones.

  logic [SLOT_W:0] held_q;  // whole samples
  logic [SLOT_W-1:0] newest_q, oldest_q;
  logic [SLICE_INDEX_W-1:0] index_q;
  logic [SLICE_W-1:0] slice_q;
  logic [STATUS_W-1:0] status_q;
  logic [LABEL_W-1:0] label_q;
  logic valid_q, last_q, mid_sample_q, dropped_q;

  wire taken = in_valid && in_ready;
  wire first = SLICES == 1 || index_q == '0;

  assign in_ready = !held_q[SLOT_W];

  always_ff @(posedge clk) begin
    valid_q <= taken;
    if (taken) begin
      slice_q      <= in_last ? in_data & tail : in_data;
      last_q       <= in_last;
      status_q     <= runnable ? in_status : nc_pkg::STATUS_NO_MODEL;
      index_q      <= mid_sample_q ? index_q + 1'b1 : '0;
      mid_sample_q <= !in_last;
      if (!mid_sample_q) label_q <= in_data[LABEL_W-1:0];
    end
    if (valid_q && last_q) newest_q <= newest_q + 1'b1;
    if (request_done) oldest_q <= oldest_q + 1'b1;
    dropped_q <= request_done;
    if ((taken && in_last) != dropped_q) held_q <= dropped_q ? held_q - 1'b1 : held_q + 1'b1;
    if (rst) {valid_q, mid_sample_q, dropped_q, newest_q, oldest_q, held_q} <= '0;
  end

  nc_ram #(
      .WIDTH(SLICE_W),
      .DEPTH(SLICES * PATTERNS)
  ) u_store (
      .clk,
      .write        (valid_q),
      .write_address(ADDR_W'({index_q, newest_q})),
      .write_data   (slice_q),
      .read         (1'b1),
      .read_address (ADDR_W'({step_slice, oldest_q})),
      .read_data    (pattern)
  );

  logic [ONES_W-1:0] counted;

  nc_art1_count #(
      .WIDTH  (SLICE_W),
      .CYCLES (COUNT_CYCLES),
      .TOTAL_W(ONES_W)
  ) u_ones (
      .clk,
      .valid(valid_q),
      .first,
      .bits ({slice_q[SLICE_W-1:LABEL_W], first ? LABEL_W'(0) : slice_q[LABEL_W-1:0]}),
      .total(counted)
  );

  // The request: the minimum overlap is vigilance times the number of ones, rounded up.

  logic [ONES_W-1:0] ones_q, product_ones_q, out_ones_q, min_overlap_q;
  logic [FRAC:0] vigilance_q;  // a copy that can be placed beside the multiplier
  logic [ONES_W+FRAC-1:0] product_q;  // UQ.16
  logic [STATUS_W-1:0] product_status, out_status_q;
  logic [LABEL_W-1:0] product_label, out_label_q;
  logic product_valid, out_valid_q, bad_q, train_q;

  nc_delay #(
      .WIDTH (1 + STATUS_W + LABEL_W),
      .CYCLES(COUNT_CYCLES + 2)
  ) u_sideband (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    ({valid_q && last_q, status_q, label_q}),
      .out   ({product_valid, product_status, product_label})
  );

  wire [ONES_W-1:0] whole = product_q[FRAC+:ONES_W];
  wire bad = product_status != nc_pkg::STATUS_GOOD;
  wire train = learning && !bad && !(supervised && product_label == nc_art1_pkg::NO_LABEL);

  always_ff @(posedge clk) begin
    ones_q <= complement ? inputs : counted;
    vigilance_q <= vigilance;
    product_q <= (ONES_W + FRAC)'(ones_q) * (ONES_W + FRAC)'(vigilance_q);
    product_ones_q <= ones_q;

    // A template that shares nothing with the pattern never resonates, but may predict.
    min_overlap_q <= (supervised && !train) ? '0
             : whole + ONES_W'(product_q[FRAC-1:0] != '0 || whole == '0);
    {out_status_q, bad_q, train_q, out_label_q} <= {product_status, bad, train, product_label};
    out_ones_q <= product_ones_q;
    out_valid_q <= product_valid && !rst;
  end

  logic [STATUS_W+LABEL_W+1:0] request_tag;  // its status, `bad`, `train` and label
  logic [ONES_W-1:0] request_ones, request_min_overlap;

  assign request = {
    request_tag,
    nc_art1_pkg::MAX_COUNT_W'(request_ones),
    nc_art1_pkg::MAX_COUNT_W'(request_min_overlap)
  };

  nc_queue #(
      .WIDTH(STATUS_W + 2 + LABEL_W + 2 * ONES_W),
      .DEPTH(PATTERNS)
  ) u_requests (
      .clk, .rst,
      .in_valid (out_valid_q),
      .in_data  ({out_status_q, bad_q, train_q, out_label_q, out_ones_q, min_overlap_q}),
      .out_valid(request_valid),
      .out_ready(request_done),
      .out_data ({request_tag, request_ones, request_min_overlap})
  );

endmodule

`default_nettype wire
