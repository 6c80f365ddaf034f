// SPDX-License-Identifier: Apache-2.0
// One axis of nc_idct's basis, along the columns or the rows: its two tables, and for each lane
// the factor at that lane's point. A factor is ready FACTOR_CYCLES after its beat.
`default_nettype none

module nc_idct_axis #(
    parameter int LENGTH      = 20,  // max points along it
    parameter int LANES       = 3,
    parameter int TABLE_DEPTH = 20,
    parameter int BASIS_FRAC  = 17,
    parameter     INIT        = "",  // see nc_ram
    parameter     COSINE_NAME = "",
    parameter     SUM_NAME    = "",

    // Derived; do not set.
    parameter int N_W      = nc_pkg::count_w(LENGTH),
    parameter int POINT_W  = nc_pkg::index_w(LENGTH),
    parameter int TABLE_W  = nc_pkg::index_w(TABLE_DEPTH),
    parameter int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC,
    parameter int BASIS_W  = nc_resnn_pkg::BASIS_INT + BASIS_FRAC
) (
    input wire clk,
    input wire advance,

    input wire [     N_W-1:0] length,
    input wire [ TABLE_W-1:0] table_base,
    input wire [COSINE_W-1:0] dc_basis,

    input  wire                 cosine_write,
    input  wire                 basis_sum_write,
    input  wire                 table_read,
    input  wire  [ TABLE_W-1:0] table_address,
    input  wire  [ BASIS_W-1:0] table_wdata,
    output logic [COSINE_W-1:0] cosine_rdata,
    output logic [ BASIS_W-1:0] basis_sum_rdata,

    input wire [POINT_W-1:0] in_point,  // a stage before its beat

    input wire [LANES-1:0] beat_load,     // the lane that takes the point
    input wire             beat_restart,  // order 0
    input wire             beat_up,       // the next order
    input wire             beat_down,     // the one before
    input wire             beat_summed,   // the factor is the basis summed over all orders
    input wire             beat_dc,       // else, it is that of order 0

    output logic [LANES*BASIS_W-1:0] factors  // each Q6.BASIS_FRAC
);

  localparam int ADDRESS = 2, ENTRY = 4;  // stages, by their distance from the beat

  // Beat: a point's step of phase, 2n + 1, against N.

  logic [POINT_W-1:0] beat_point_q;
  logic beat_turns_q;
  logic [N_W-1:0] beat_over_q, beat_under_q;

  wire [N_W:0] step = (N_W + 1)'({in_point, 1'b1});
  wire turns = step >= {1'b0, length};

  always_ff @(posedge clk) begin
    if (advance) begin
      beat_point_q <= in_point;
      beat_turns_q <= turns;
      beat_over_q  <= turns ? N_W'(step) - length : N_W'(step);
      beat_under_q <= turns ? N_W'({length, 1'b0} - step) : length - N_W'(step);
    end
  end

  // Table

  logic [TABLE_W-1:0] address_point;
  logic [LANES-1:0] entry_load;
  logic entry_summed, entry_dc;
  logic [BASIS_W-1:0] entry_sum_q;

  nc_delay #(
      .WIDTH (TABLE_W),
      .CYCLES(ADDRESS)
  ) u_address_point (
      .clk,
      .clear (1'b0),
      .enable(advance),
      .in    (table_base + TABLE_W'(beat_point_q)),
      .out   (address_point)
  );

  nc_delay #(
      .WIDTH (LANES + 2),
      .CYCLES(ENTRY)
  ) u_entry_control (
      .clk,
      .clear (1'b0),
      .enable(advance),
      .in    ({beat_load, beat_summed, beat_dc}),
      .out   ({entry_load, entry_summed, entry_dc})
  );

  nc_ram #(
      .WIDTH(BASIS_W),
      .DEPTH(TABLE_DEPTH),
      .INIT (INIT),
      .NAME (SUM_NAME)
  ) u_basis_sums (
      .clk,
      .write        (basis_sum_write),
      .write_address(table_address),
      .write_data   (table_wdata),
      .read         (advance || table_read),
      .read_address (table_read ? table_address : address_point),
      .read_data    (basis_sum_rdata)
  );

  always_ff @(posedge clk) if (advance) entry_sum_q <= basis_sum_rdata;

  generate
  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    /* verilator lint_off UNUSEDSIGNAL */  // the copies are equal, and lane 0's is read back
    logic [COSINE_W-1:0] cosine;
    /* verilator lint_on UNUSEDSIGNAL */

    nc_idct_cosine #(
        .LENGTH     (LENGTH),
        .TABLE_DEPTH(TABLE_DEPTH),
        .BASIS_FRAC (BASIS_FRAC),
        .INIT       (INIT),
        .NAME       (COSINE_NAME)
    ) u_cosine (
        .clk, .advance, .length, .table_base, .dc_basis, .cosine_write, .beat_restart, .beat_up,
        .beat_down, .entry_summed, .entry_dc,
        .cosine_read   (table_read && lane == 0),
        .cosine_address(table_address),
        .cosine_wdata  (table_wdata[COSINE_W-1:0]),
        .cosine_rdata  (cosine),
        .beat_load     (beat_load[lane]),
        .beat_turns    (beat_turns_q),
        .beat_over     (beat_over_q),
        .beat_under    (beat_under_q),
        .entry_load    (entry_load[lane]),
        .entry_sum     (entry_sum_q),
        .factor        (factors[lane*BASIS_W+:BASIS_W])
    );
  end
  endgenerate

  assign cosine_rdata = g_lane[0].cosine;

endmodule

`default_nettype wire
