// SPDX-License-Identifier: Apache-2.0
// Counts the ones in the slices of a row, a slice a cycle. `total` follows CYCLES later.
`default_nettype none

module nc_art1_count #(
    parameter int WIDTH   = 64,  // a multiple of PART_W
    parameter int CYCLES  = 2,   // 2 or 3, and at least count_cycles(WIDTH)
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
  localparam int PARTS = WIDTH / PART_W;
  localparam int ONES_W = nc_pkg::count_w(PART_W);
  localparam int PARTS_PER_TERM = CYCLES > 2 ? nc_art1_pkg::FAN_IN : 1;
  localparam int TERMS = nc_pkg::ceil_div(PARTS, PARTS_PER_TERM);
  localparam int TERM_W = nc_pkg::count_w(PART_W * PARTS_PER_TERM);

  logic [PARTS*ONES_W-1:0] parts_q;
  logic [TERMS*TERM_W-1:0] terms;
  logic terms_valid, terms_first;

  // Icarus miscounts a part-select, so $countones gets a whole variable.
  function automatic logic [ONES_W-1:0] ones(input logic [PART_W-1:0] part);
    ones = ONES_W'($countones(part));
  endfunction

  always_ff @(posedge clk) begin
    if (valid) begin
      for (int i = 0; i < PARTS; i++) parts_q[i*ONES_W+:ONES_W] <= ones(bits[i*PART_W+:PART_W]);
    end
  end

  if (CYCLES > 2) begin : g_two_levels
    function automatic logic [TERM_W-1:0] term(input logic [PARTS*ONES_W-1:0] parts, input int at);
      term = '0;
      for (int i = 0; i < PARTS; i++) begin
        if (i / PARTS_PER_TERM == at) term = term + TERM_W'(parts[i*ONES_W+:ONES_W]);
      end
    endfunction

    for (genvar i = 0; i < TERMS; i++) begin : g_term
      logic [TERM_W-1:0] term_q;
      wire  [TERM_W-1:0] term_d = term(parts_q, i);
      always_ff @(posedge clk) term_q <= term_d;
      assign terms[i*TERM_W+:TERM_W] = term_q;
    end
  end else begin : g_direct
    assign terms = parts_q;
  end

  nc_delay #(
      .WIDTH (2),
      .CYCLES(CYCLES - 1)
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
