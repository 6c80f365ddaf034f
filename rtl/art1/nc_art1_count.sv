// SPDX-License-Identifier: Apache-2.0
// Counts the ones in the slices of a row, a slice a cycle. `total` follows CYCLES later.
`default_nettype none

module nc_art1_count #(
    parameter int WIDTH   = 64,  // a multiple of PART_W
    parameter int CYCLES  = 3,   // at least count_cycles(WIDTH)
    parameter int TOTAL_W = 7,
    parameter int START   = 0    // what the count starts from
) (
    input  wire                clk,
    input  wire                valid,
    input  wire                first,  // of its row
    input  wire  [  WIDTH-1:0] bits,
    output wire  [TOTAL_W-1:0] total
);

  localparam int PART_W = nc_art1_pkg::PART_W;
  localparam int FAN_IN = nc_art1_pkg::FAN_IN;
  localparam int PARTS = WIDTH / PART_W;
  localparam int ONES_W = nc_pkg::count_w(PART_W);
  localparam int LEVELS = CYCLES - 1;  // of the tree, whose last sums are the terms of `total`
  localparam int TERMS = nc_pkg::ceil_div(PARTS, FAN_IN ** (LEVELS - 1));
  localparam int TERM_W = nc_pkg::count_w(PART_W * FAN_IN ** (LEVELS - 1));

  // Icarus miscounts a part-select, so $countones gets a whole variable.
  function automatic logic [ONES_W-1:0] ones(input logic [PART_W-1:0] part);
    ones = ONES_W'($countones(part));
  endfunction

  generate
  for (genvar level = 0; level < LEVELS; level++) begin : g_level
    localparam int SUMS = nc_pkg::ceil_div(PARTS, FAN_IN ** level);
    localparam int SUM_W = nc_pkg::count_w(PART_W * FAN_IN ** level);

    logic [SUMS*SUM_W-1:0] sums_q;

    if (level == 0) begin : g_parts
      always_ff @(posedge clk) begin
        if (valid) begin
          for (int i = 0; i < SUMS; i++) sums_q[i*SUM_W+:SUM_W] <= ones(bits[i*PART_W+:PART_W]);
        end
      end
    end else begin : g_sums
      localparam int ADDENDS = nc_pkg::ceil_div(PARTS, FAN_IN ** (level - 1));
      localparam int ADDEND_W = nc_pkg::count_w(PART_W * FAN_IN ** (level - 1));

      function automatic logic [SUMS*SUM_W-1:0] sums(input logic [ADDENDS*ADDEND_W-1:0] addends);
        sums = '0;
        for (int i = 0; i < ADDENDS; i++) begin
          sums[(i/FAN_IN)*SUM_W+:SUM_W] =
              sums[(i/FAN_IN)*SUM_W+:SUM_W] + SUM_W'(addends[i*ADDEND_W+:ADDEND_W]);
        end
      endfunction

      wire [SUMS*SUM_W-1:0] sums_d = sums(g_level[level-1].sums_q);

      always_ff @(posedge clk) sums_q <= sums_d;
    end
  end
  endgenerate

  wire [TERMS*TERM_W-1:0] terms = g_level[LEVELS-1].sums_q;
  logic terms_valid, terms_first;

  nc_delay #(
      .WIDTH (2),
      .CYCLES(LEVELS)
  ) u_flags (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    ({valid, first}),
      .out   ({terms_valid, terms_first})
  );

  function automatic logic [TOTAL_W-1:0] plus_terms(input logic [TOTAL_W-1:0] so_far);
    plus_terms = so_far;
    for (int i = 0; i < TERMS; i++) plus_terms = plus_terms + TOTAL_W'(terms[i*TERM_W+:TERM_W]);
  endfunction

  // Without `keep`, Yosys 0.69's synth_xilinx moves the adder into the pre-adder of the DSP48 that
  // `total` feeds, and leaves the register's other readers with no driver.
  (* keep *) logic [TOTAL_W-1:0] total_q;

  always_ff @(posedge clk) begin
    if (terms_valid) total_q <= plus_terms(terms_first ? TOTAL_W'(START) : total_q);
  end

  assign total = total_q;

endmodule

`default_nettype wire
