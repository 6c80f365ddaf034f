// SPDX-License-Identifier: Apache-2.0
// Holds every LANES-th template, and measures one against the pattern, a slice a cycle.
// Its outputs follow the template's last slice by count_cycles(PLANES * SLICE_W).
`default_nettype none

module nc_art1_lane #(
    parameter int INPUTS  = 45,
    parameter int PLANES  = 2,   // 2 with complement coding
    parameter int SLICE_W = 64,
    parameter int DEPTH   = 1,
    parameter int LANE    = 0,
    parameter     INIT    = "",

    // Derived; do not set.
    parameter int BOTH_W = PLANES * SLICE_W,  // a slice of each plane; the complement is higher
    parameter int WORDS = SLICE_W / nc_pkg::BUS_W,
    parameter int ADDR_W = nc_pkg::index_w(DEPTH),
    parameter int LABEL_W = nc_art1_pkg::LABEL_W,
    parameter int ONES_W = nc_pkg::count_w(INPUTS),
    parameter int WEIGHT_W = nc_pkg::count_w(PLANES * INPUTS + nc_art1_pkg::CHOICE_BIAS)
) (
    input wire clk,

    input wire [ADDR_W-1:0] read_address,

    // These come with the slice that was read.
    output logic [      BOTH_W-1:0] slice,
    input  wire                     measure,
    input  wire                     first,
    input  wire  [      BOTH_W-1:0] in_use,
    input  wire  [      BOTH_W-1:0] pattern_bits,   // the pattern's ones
    input  wire  [PLANES*WORDS-1:0] write,
    input  wire  [      ADDR_W-1:0] write_address,
    input  wire  [      BOTH_W-1:0] keep,
    input  wire  [      BOTH_W-1:0] set_bits,

    output logic [  ONES_W-1:0] overlap,
    output logic [WEIGHT_W-1:0] weight,   // L - 1 + the template's ones
    output logic [ LABEL_W-1:0] label
);

  localparam int COUNT_CYCLES = nc_art1_pkg::count_cycles(BOTH_W);

  nc_art1_plane #(
      .SLICE_W(SLICE_W),
      .DEPTH  (DEPTH),
      .LANE   (LANE),
      .INIT   (INIT),
      .NAME   ("template")
  ) u_template (
      .clk, .read_address, .write_address,
      .slice   (slice[0+:SLICE_W]),
      .write   (write[0+:WORDS]),
      .keep    (keep[0+:SLICE_W]),
      .set_bits(set_bits[0+:SLICE_W])
  );

  generate
  if (PLANES > 1) begin : g_complement
    nc_art1_plane #(
        .SLICE_W(SLICE_W),
        .DEPTH  (DEPTH),
        .LANE   (LANE),
        .INIT   (INIT),
        .NAME   ("complement")
    ) u_complement (
        .clk, .read_address, .write_address,
        .slice   (slice[SLICE_W+:SLICE_W]),
        .write   (write[WORDS+:WORDS]),
        .keep    (keep[SLICE_W+:SLICE_W]),
        .set_bits(set_bits[SLICE_W+:SLICE_W])
    );
  end
  endgenerate

  wire [BOTH_W-1:0] shared = slice & pattern_bits;

  // An input is one in the pattern or in its complement, never in both, so one count serves.
  nc_art1_count #(
      .WIDTH  (SLICE_W),
      .CYCLES (COUNT_CYCLES),
      .TOTAL_W(ONES_W)
  ) u_overlap (
      .clk,
      .valid(measure),
      .first,
      .bits (shared[0+:SLICE_W] | shared[BOTH_W-1-:SLICE_W]),
      .total(overlap)
  );

  // Counted and not stored, so that no bus write or reset can make it disagree with the template.
  nc_art1_count #(
      .WIDTH  (BOTH_W),
      .CYCLES (COUNT_CYCLES),
      .TOTAL_W(WEIGHT_W),
      .START  (nc_art1_pkg::CHOICE_BIAS)
  ) u_weight (
      .clk,
      .valid(measure),
      .first,
      .bits (slice & in_use),
      .total(weight)
  );

  logic [LABEL_W-1:0] label_q;

  always_ff @(posedge clk) if (measure && first) label_q <= slice[LABEL_W-1:0];

  nc_delay #(
      .WIDTH (LABEL_W),
      .CYCLES(COUNT_CYCLES - 1)
  ) u_label (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    (label_q),
      .out   (label)
  );

endmodule

`default_nettype wire
