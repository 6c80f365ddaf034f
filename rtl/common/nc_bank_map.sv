// SPDX-License-Identifier: Apache-2.0
// Locates an index in a memory that is interleaved over BANKS banks. Latency 1.
//
//   bank = index mod BANKS        address = BASE + (index / BANKS) * STRIDE
//
// It is a look-up table, so it needs no divider and no multiplier. The outputs are meaningless for
// an index of COUNT or more.
`default_nettype none

module nc_bank_map #(
    parameter int COUNT     = 16,
    parameter int BANKS     = 3,
    parameter int STRIDE    = 1,
    parameter int BASE      = 0,
    parameter int ADDRESS_W = 4,

    // Derived; do not set.
    parameter int INDEX_W = nc_pkg::index_w(COUNT),
    parameter int BANK_W  = nc_pkg::index_w(BANKS)
) (
    input  wire                  clk,
    input  wire  [  INDEX_W-1:0] index,
    output logic [   BANK_W-1:0] bank,
    output logic [ADDRESS_W-1:0] address
);

  generate
  if (COUNT < 1 || BANKS < 1 || ADDRESS_W < 1) begin : g_bad_size
    $fatal(1, "nc_bank_map: COUNT, BANKS and ADDRESS_W must be at least 1");
  end
  endgenerate

  (* ram_style = "registers", romstyle = "logic", syn_romstyle = "logic" *)
  logic [BANK_W+ADDRESS_W-1:0] locations[2**INDEX_W];

  // Filled to the end, so that with powers of two it is only wires.
  initial begin
    for (int i = 0; i < 2 ** INDEX_W; i++) begin
      locations[i] = {BANK_W'(i % BANKS), ADDRESS_W'(BASE + (i / BANKS) * STRIDE)};
    end
  end

  always_ff @(posedge clk) {bank, address} <= locations[index];

endmodule

`default_nettype wire
