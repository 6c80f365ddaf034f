// SPDX-License-Identifier: Apache-2.0
// A DCT's cosine from a table of a quarter wave. The phase is a quadrant and an offset below N,
// where 4N is a full turn. Latency 3 enabled cycles, and `cosine` is not registered.
//
//   phase -> address -> table -> entry
`default_nettype none

module nc_cosine_table #(
    parameter int LENGTH      = 20,  // the largest N
    parameter int TABLE_DEPTH = 20,
    parameter int BASIS_FRAC  = 17,
    parameter     INIT        = "",  // see nc_ram
    parameter     NAME        = "",

    // Derived; do not set.
    parameter int N_W      = nc_pkg::count_w(LENGTH),
    parameter int TABLE_W  = nc_pkg::index_w(TABLE_DEPTH),
    parameter int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC
) (
    input wire clk,
    input wire advance,

    input wire [    N_W-1:0] length,      // N
    input wire [TABLE_W-1:0] table_base,  // where the N entries of this length start

    // The bus's port, while no phase is looked up. A read takes one cycle.
    input  wire                 cosine_write,
    input  wire                 cosine_read,
    input  wire  [ TABLE_W-1:0] cosine_address,
    input  wire  [COSINE_W-1:0] cosine_wdata,
    output logic [COSINE_W-1:0] cosine_rdata,

    input  wire         [       1:0] quadrant,
    input  wire         [   N_W-1:0] offset,
    output logic signed [COSINE_W:0] cosine    // Q2.BASIS_FRAC
);

  logic [TABLE_W-1:0] address_q;
  logic [COSINE_W-1:0] entry_q;
  logic address_zero_q, table_zero_q, entry_zero_q;
  logic address_negative_q, table_negative_q, entry_negative_q;

  // The odd quadrants read the table backwards, from a zero that it lacks.
  wire backwards = quadrant[0];
  wire [TABLE_W-1:0] place = TABLE_W'(backwards ? N_W'(length - offset) : offset);

  nc_ram #(
      .WIDTH(COSINE_W),
      .DEPTH(TABLE_DEPTH),
      .INIT (INIT),
      .NAME (NAME)
  ) u_cosines (
      .clk,
      .write        (cosine_write),
      .write_address(cosine_address),
      .write_data   (cosine_wdata),
      .read         (advance || cosine_read),
      .read_address (cosine_read ? cosine_address : address_q),
      .read_data    (cosine_rdata)
  );

  always_ff @(posedge clk) begin
    if (advance) begin
      address_q          <= table_base + place;
      address_zero_q     <= backwards && offset == '0;
      address_negative_q <= ^quadrant;

      table_zero_q       <= address_zero_q;
      table_negative_q   <= address_negative_q;

      // A block RAM's output comes too late in the cycle for any logic.
      entry_q            <= cosine_rdata;
      entry_zero_q       <= table_zero_q;
      entry_negative_q   <= table_negative_q;
    end
  end

  assign cosine = entry_zero_q ? '0 : entry_negative_q ? -{1'b0, entry_q} : {1'b0, entry_q};

endmodule

`default_nettype wire
