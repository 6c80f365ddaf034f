// SPDX-License-Identifier: Apache-2.0
// The one-dimensional DCT basis at one point n of N, as the order k walks up and down by ones.
//
// It is the cosine at phase k (2n + 1), where 4N is a full turn. The phase is kept as a quadrant
// and an offset below N, so that it moves by addition alone and the offset addresses a table of
// a quarter wave.
//
// A port's prefix is the stage in which it is needed:
//   beat -> phase -> address -> table -> entry -> factor
`default_nettype none

module nc_idct_cosine #(
    parameter int LENGTH      = 20,  // the largest N
    parameter int TABLE_DEPTH = 20,
    parameter int BASIS_FRAC  = 17,
    parameter     INIT        = "",  // see nc_ram
    parameter     NAME        = "",

    // Derived; do not set.
    parameter int N_W      = nc_pkg::count_w(LENGTH),
    parameter int TABLE_W  = nc_pkg::index_w(TABLE_DEPTH),
    parameter int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC,
    parameter int BASIS_W  = nc_resnn_pkg::BASIS_INT + BASIS_FRAC
) (
    input wire clk,
    input wire advance,

    input wire [     N_W-1:0] length,  // N
    input wire [ TABLE_W-1:0] table_base,
    input wire [COSINE_W-1:0] dc_basis,

    input  wire                 cosine_write,
    input  wire                 cosine_read,
    input  wire  [ TABLE_W-1:0] cosine_address,
    input  wire  [COSINE_W-1:0] cosine_wdata,
    output logic [COSINE_W-1:0] cosine_rdata,

    input wire           beat_load,     // take a new point, whose 2n + 1 is:
    input wire           beat_turns,    //   N or more
    input wire [N_W-1:0] beat_over,     //   this much over a multiple of N
    input wire [N_W-1:0] beat_under,    //   and this much under the next
    input wire           beat_restart,  // k = 0
    input wire           beat_up,       // k + 1
    input wire           beat_down,     // k - 1

    input wire               entry_load,    // take the new point's sum of the basis
    input wire [BASIS_W-1:0] entry_sum,
    input wire               entry_summed,  // give that sum, and not a cosine
    input wire               entry_dc,      // else, give dc_basis

    output logic signed [BASIS_W-1:0] factor  // Q6.BASIS_FRAC
);

  // Phase

  logic turns_q;
  logic [N_W-1:0] over_q, under_q, offset_q;
  logic [1:0] quadrant_q;

  // A step down is the step up that completes a full turn.
  wire [1:0] quadrants = {1'b0, turns_q} ^ {2{beat_down}};
  wire [N_W-1:0] stepped = offset_q + (beat_down ? under_q : over_q);
  wire [N_W:0] wrapped = {1'b0, offset_q} - {1'b0, beat_down ? over_q : under_q};
  wire wraps = !wrapped[N_W];

  always_ff @(posedge clk) begin
    if (advance) begin
      if (beat_load) {turns_q, over_q, under_q} <= {beat_turns, beat_over, beat_under};
      if (beat_restart) begin
        quadrant_q <= '0;
        offset_q   <= '0;
      end else if (beat_up || beat_down) begin
        quadrant_q <= quadrant_q + quadrants + 2'(wraps);
        offset_q   <= wraps ? wrapped[N_W-1:0] : stepped;
      end
    end
  end

  // Table

  logic signed [COSINE_W:0] cosine;
  logic [BASIS_W-1:0] point_sum_q;

  nc_cosine_table #(
      .LENGTH     (LENGTH),
      .TABLE_DEPTH(TABLE_DEPTH),
      .BASIS_FRAC (BASIS_FRAC),
      .INIT       (INIT),
      .NAME       (NAME)
  ) u_table (
      .clk, .advance, .length, .table_base, .cosine_write, .cosine_read, .cosine_address,
      .cosine_wdata, .cosine_rdata, .cosine,
      .quadrant(quadrant_q),
      .offset  (offset_q)
  );

  always_ff @(posedge clk) begin
    if (advance) begin
      if (entry_load) point_sum_q <= entry_sum;

      if (entry_summed) factor <= point_sum_q;
      else if (entry_dc) factor <= BASIS_W'(dc_basis);
      else factor <= BASIS_W'(cosine);
    end
  end

endmodule

`default_nettype wire
