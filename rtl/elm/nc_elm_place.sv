// Where an index lies when PER of them partial a tile: at `slot` in the tile that is number
// index / PER, counted in steps of STRIDE. Latency 1.
//
// It looks both up, so it needs no divider and no multiplier. With powers of two it is only wires.
`default_nettype none

module nc_elm_place #(
    parameter int INDEX_W = 4,
    parameter int PER     = 3,
    parameter int STRIDE  = 1,
    parameter int START_W = 4,

    localparam int SLOT_W = nc_pkg::index_w(PER)
) (
    input  wire                clk,
    input  wire  [INDEX_W-1:0] index,
    output logic [ SLOT_W-1:0] slot,
    output logic [START_W-1:0] start
);

  (* ram_style = "logic" *) logic [SLOT_W+START_W-1:0] places[2**INDEX_W];

  initial begin
    for (int i = 0; i < 2 ** INDEX_W; i++) begin
      places[i] = {SLOT_W'(i % PER), START_W'(i / PER * STRIDE)};
    end
  end

  always_ff @(posedge clk) {slot, start} <= places[index];

endmodule

`default_nettype wire
