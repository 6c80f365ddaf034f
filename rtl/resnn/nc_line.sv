// As nc_delay, for a long and wide line of data, which it can keep in a RAM.
`default_nettype none

module nc_line #(
    parameter int WIDTH  = 16,
    parameter int CYCLES = 2,   // at least 2
    parameter int IN_RAM = 0
) (
    input  wire              clk,
    input  wire              enable,
    input  wire  [WIDTH-1:0] in,
    output logic [WIDTH-1:0] out
);

  if (IN_RAM == 0) begin : g_registers
    nc_delay #(
        .WIDTH (WIDTH),
        .CYCLES(CYCLES)
    ) u_line (
        .clear(1'b0),
        .*
    );
  end else begin : g_ram
    // A ring, at least as deep as the smallest RAM, so that it is not made of registers after all.
    localparam int PLACE_W = $clog2(nc_pkg::max(CYCLES, 16));

    logic [PLACE_W-1:0] place_q;

    initial place_q = '0;  // any start will do, but a simulator needs one
    always @(posedge clk) if (enable) place_q <= place_q + 1'b1;

    nc_ram #(
        .WIDTH(WIDTH),
        .DEPTH(2 ** PLACE_W)
    ) u_ring (
        .clk,
        .write        (enable),
        .write_address(place_q + PLACE_W'(CYCLES - 1)),
        .write_data   (in),
        .read         (enable),
        .read_address (place_q),
        .read_data    (out)
    );
  end

endmodule

`default_nettype wire
