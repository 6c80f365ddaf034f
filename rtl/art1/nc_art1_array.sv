// SPDX-License-Identifier: Apache-2.0
// The lanes, whose RAMs serve searches, template updates and bus accesses. One step a cycle.
// A step's slice is available after read_cycles(DEPTH), which is also when an update writes it.
`default_nettype none

module nc_art1_array #(
    parameter int INPUTS  = 45,
    parameter int PLANES  = 2,
    parameter int LANES   = 10,
    parameter int SLICE_W = 64,
    parameter int DEPTH   = 1,
    parameter     INIT    = "",

    // Derived; do not set.
    parameter int BUS_W = nc_pkg::BUS_W,
    parameter int WORDS = SLICE_W / BUS_W,
    parameter int ADDR_W = nc_pkg::index_w(DEPTH),
    parameter int LANE_W = nc_pkg::index_w(LANES),
    parameter int LABEL_W = nc_art1_pkg::LABEL_W,
    parameter int ONES_W = nc_pkg::count_w(INPUTS),
    parameter int WEIGHT_W = nc_pkg::count_w(PLANES * INPUTS + nc_art1_pkg::CHOICE_BIAS)
) (
    input wire clk,
    input wire rst,

    input wire               complement,
    input wire [SLICE_W-1:0] tail,

    /* verilator lint_off UNUSEDSIGNAL */  // the fields about the group
    input wire nc_art1_pkg::step_t step,
    /* verilator lint_on UNUSEDSIGNAL */
    input wire [SLICE_W-1:0] pattern,  // a cycle after its step

    input  wire  [LANE_W-1:0] update_lane,  // these two are stable until `update_done`
    input  wire               update_new,   // the sample replaces the row
    output logic              update_done,  // the update's last slice is being written

    input  wire                     access_read,
    input  wire                     access_write,
    input  wire  [      LANE_W-1:0] access_lane,
    input  wire  [      ADDR_W-1:0] access_address,
    input  wire  [PLANES*WORDS-1:0] access_word,     // one bit is set
    input  wire  [       BUS_W-1:0] access_wdata,
    output logic [       BUS_W-1:0] access_rdata,    // read_cycles(DEPTH) + 2 after access_read

    output logic [  LANES*ONES_W-1:0] overlaps,
    output logic [LANES*WEIGHT_W-1:0] weights,
    output logic [ LANES*LABEL_W-1:0] labels
);

  localparam int BOTH_W = PLANES * SLICE_W;
  localparam int READ_CYCLES = nc_art1_pkg::read_cycles(DEPTH);

  logic measure, learn, first, last, fetched;
  logic [ ADDR_W-1:0] address;
  logic [SLICE_W-1:0] sample;

  wire [ADDR_W-1:0] step_address = ADDR_W'(step.address);

  nc_delay #(
      .WIDTH (3),
      .CYCLES(READ_CYCLES)
  ) u_use (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    ({step.search, step.learn, access_read}),
      .out   ({measure, learn, fetched})
  );

  nc_delay #(
      .WIDTH (2 + ADDR_W),
      .CYCLES(READ_CYCLES)
  ) u_place (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    ({step.first, step.last, step_address}),
      .out   ({first, last, address})
  );

  // The bits of a slice that hold the template. The mask reaches every lane, so it is registered.
  logic mask_first, mask_last;
  logic [BOTH_W-1:0] in_use;

  wire [SLICE_W-1:0] plain_use = (mask_last ? tail : '1) & ~(SLICE_W'({LABEL_W{mask_first}}));
  wire [SLICE_W-1:0] complement_use = complement ? plain_use : '0;

  always_ff @(posedge clk) in_use <= BOTH_W'({complement_use, plain_use});

  generate
  if (READ_CYCLES > 1) begin : g_registered
    always_ff @(posedge clk) {sample, mask_first, mask_last} <= {pattern, step.first, step.last};
  end else begin : g_direct
    assign {sample, mask_first, mask_last} = {pattern, step.first, step.last};
  end
  endgenerate

  wire [BOTH_W-1:0] pattern_bits = BOTH_W'({~sample, sample}) & in_use;

  // Fast learning: a template keeps only the ones that it shares with the pattern.
  wire [BOTH_W-1:0] keep = (access_write || update_new) ? '0 : pattern_bits | ~in_use;
  wire [BOTH_W-1:0] set_bits = access_write ? {PLANES * WORDS{access_wdata}}
                             : update_new ? pattern_bits | BOTH_W'(sample) : '0;

  // The RAMs read in every cycle: an enable would have to reach every bit of every lane.
  wire [ADDR_W-1:0] read_address = DEPTH == 1 ? '0 : access_read ? access_address : step_address;
  wire [ADDR_W-1:0] write_address = DEPTH == 1 ? '0 : access_write ? access_address : address;

  assign update_done = learn && last;

  function automatic logic [BUS_W-1:0] accessed(input logic [BOTH_W-1:0] slice);
    accessed = '0;
    for (int i = 0; i < PLANES * WORDS; i++) begin
      accessed = accessed | (access_word[i] ? slice[i*BUS_W+:BUS_W] : '0);
    end
  endfunction

  logic [LANES*BUS_W-1:0] words;

  generate
  for (genvar i = 0; i < LANES; i++) begin : g_lane
    logic [BOTH_W-1:0] slice;
    logic [ BUS_W-1:0] word_q;

    wire updated = learn && update_lane == LANE_W'(i);
    wire loaded = access_write && access_lane == LANE_W'(i);

    nc_art1_lane #(
        .INPUTS (INPUTS),
        .PLANES (PLANES),
        .SLICE_W(SLICE_W),
        .DEPTH  (DEPTH),
        .LANE   (i),
        .INIT   (INIT)
    ) u_lane (
        .clk, .read_address, .slice, .measure, .first, .in_use, .pattern_bits,
        .write_address, .keep, .set_bits,
        .write  (loaded ? access_word : {PLANES * WORDS{updated}}),
        .overlap(overlaps[i*ONES_W+:ONES_W]),
        .weight (weights[i*WEIGHT_W+:WEIGHT_W]),
        .label  (labels[i*LABEL_W+:LABEL_W])
    );

    always_ff @(posedge clk) if (fetched) word_q <= accessed(slice);
    assign words[i*BUS_W+:BUS_W] = word_q;
  end
  endgenerate

  always_ff @(posedge clk) access_rdata <= words[access_lane*BUS_W+:BUS_W];

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  logic [LANE_W:0] update_q;

  always @(posedge clk) begin
    if (!rst && (step.search || step.learn || access_read) && (learn || access_write))
      assert (read_address !== write_address)
      else $error("a colliding read is used");
    if (!rst && learn) begin
      update_q <= {update_lane, update_new};
      if (!first)
        assert ({update_lane, update_new} === update_q)
        else $error("update_lane or update_new changed during an update");
    end
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
