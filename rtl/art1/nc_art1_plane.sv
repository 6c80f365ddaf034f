// SPDX-License-Identifier: Apache-2.0
// One lane's templates, or their complement halves: a RAM for each bus word of a slice.
// Read latency read_cycles(DEPTH). A write changes the slice that has just been read.
`default_nettype none

module nc_art1_plane #(
    parameter int SLICE_W = 64,
    parameter int DEPTH   = 1,
    parameter int LANE    = 0,
    parameter     INIT    = "",
    parameter     NAME    = "",  // word W starts from the file {INIT, NAME, "_LL_WW.hex"}

    // Derived; do not set.
    parameter int WORDS  = SLICE_W / nc_pkg::BUS_W,
    parameter int ADDR_W = nc_pkg::index_w(DEPTH)
) (
    input  wire                clk,
    input  wire  [ ADDR_W-1:0] read_address,
    output logic [SLICE_W-1:0] slice,
    input  wire  [  WORDS-1:0] write,
    input  wire  [ ADDR_W-1:0] write_address,
    input  wire  [SLICE_W-1:0] keep,           // these bits of `slice` stay,
    input  wire  [SLICE_W-1:0] set_bits        // and these become one
);

  localparam int BUS_W = nc_pkg::BUS_W;

  function automatic logic [15:0] two_digits(input int number);
    two_digits = "00" + 16'(((number / 10) << 8) | (number % 10));
  endfunction

  logic [SLICE_W-1:0] stored;

  wire [SLICE_W-1:0] changed = (slice & keep) | set_bits;

  generate
  for (genvar i = 0; i < WORDS; i++) begin : g_word
    nc_ram #(
        .WIDTH(BUS_W),
        .DEPTH(DEPTH),
        .INIT (INIT),
        .NAME ({NAME, "_", two_digits(LANE), "_", two_digits(i)})
    ) u_ram (
        .clk,
        .write        (write[i]),
        .write_address,
        .write_data   (changed[i*BUS_W+:BUS_W]),
        .read         (1'b1),
        .read_address,
        .read_data    (stored[i*BUS_W+:BUS_W])
    );
  end
  endgenerate

  generate
  if (nc_art1_pkg::read_cycles(DEPTH) > 1) begin : g_registered
    always_ff @(posedge clk) slice <= stored;
  end else begin : g_direct
    assign slice = stored;
  end
  endgenerate

endmodule

`default_nettype wire
