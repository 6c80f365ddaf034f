// SPDX-License-Identifier: Apache-2.0
// The settings of nc_art1.rdl, and values derived from them. The outputs are valid while `settled`.
`default_nettype none

module nc_art1_settings #(
    parameter int INPUTS     = 45,
    parameter int CATEGORIES = 10,
    parameter int COMPLEMENT = 1,
    parameter int SLICE_W    = 64,
    parameter int LEARN      = 1,
    parameter     INIT       = "",

    // Derived; do not set.
    parameter int BUS_W = nc_pkg::BUS_W,
    parameter int ONES_W = nc_pkg::count_w(INPUTS),
    parameter int ROW_W = nc_art1_pkg::LABEL_W + INPUTS,
    parameter int BIT_W = nc_pkg::index_w(ROW_W),
    parameter int CATEGORY_W = nc_pkg::count_w(CATEGORIES),
    parameter int SLICE_INDEX_W = nc_pkg::index_w(nc_pkg::ceil_div(ROW_W, SLICE_W))
) (
    input wire clk,
    input wire rst,

    input  wire                               setting_write,
    input  wire  [nc_art1_pkg::SETTING_W-1:0] setting_index,
    input  wire  [                 BUS_W-1:0] access_wdata,
    output logic [                 BUS_W-1:0] setting_rdata,

    input wire commit,  // pulse: one more category has its template

    output logic                                 settled,
    output logic                                 runnable,    // the sizes fit the build
    output logic                                 learning,
    output logic                                 supervised,
    output logic                                 complement,
    output logic [nc_art1_pkg::VIGILANCE_FRAC:0] vigilance,   // UQ1.16
    output logic [                   ONES_W-1:0] inputs,
    output logic [               CATEGORY_W-1:0] committed,
    output logic                                 full,        // a cycle behind `committed`
    output logic [                    BIT_W-1:0] last_bit,    // of a row; 0 with no model
    output logic [            SLICE_INDEX_W-1:0] last_slice,
    output logic [                  SLICE_W-1:0] tail         // the bits of that slice in use
);

  localparam int WORDS = nc_art1_pkg::SETTINGS;
  localparam int FIELD_W = nc_art1_pkg::FIELD_W;
  localparam int FRAC = nc_art1_pkg::VIGILANCE_FRAC;
  localparam int MODE_W = 3;
  localparam int SETTLE_CYCLES = 5;  // covers the chain of registers after a setting

  localparam int AT_INPUTS = 0;
  localparam int AT_CATEGORIES = 1;
  localparam int AT_COMMITTED = 2;
  localparam int AT_VIGILANCE = 3;
  localparam int AT_MODE = 4;

  localparam logic [BUS_W-1:0] FIELD_MASK = BUS_W'({FIELD_W{1'b1}});
  localparam logic [BUS_W-1:0] VIGILANCE_MASK = BUS_W'({(FRAC + 1) {1'b1}});
  localparam logic [BUS_W-1:0] MODE_MASK = BUS_W'({MODE_W{1'b1}});

  /* verilator lint_off UNUSEDSIGNAL */  // the bits outside the masks
  logic [WORDS*BUS_W-1:0] settings;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [CATEGORY_W-1:0] one_more_q;

  nc_settings #(
      .WORDS(WORDS),
      .MASKS({MODE_MASK, VIGILANCE_MASK, FIELD_MASK, FIELD_MASK, FIELD_MASK}),
      .INIT (INIT)
  ) u_words (
      .clk,
      .write   (setting_write || commit),
      .address (commit ? nc_art1_pkg::SETTING_W'(AT_COMMITTED) : setting_index),
      .wdata   (commit ? BUS_W'(one_more_q) : access_wdata),
      .rdata   (setting_rdata),
      .settings
  );

  wire [FIELD_W-1:0] set_inputs = settings[AT_INPUTS*BUS_W+:FIELD_W];
  wire [FIELD_W-1:0] set_categories = settings[AT_CATEGORIES*BUS_W+:FIELD_W];
  wire [FIELD_W-1:0] set_committed = settings[AT_COMMITTED*BUS_W+:FIELD_W];

  wire set_learning = settings[AT_MODE*BUS_W];

  assign {complement, supervised} = settings[AT_MODE*BUS_W+1+:MODE_W-1];
  assign learning = LEARN != 0 && set_learning;
  assign vigilance = settings[AT_VIGILANCE*BUS_W+:FRAC+1];
  assign inputs = ONES_W'(set_inputs);
  assign committed = CATEGORY_W'(set_committed);

  logic [nc_pkg::index_w(SLICE_W)-1:0] last_in_slice;

  nc_bank_map #(
      .COUNT    (ROW_W),
      .BANKS    (SLICE_W),
      .ADDRESS_W(SLICE_INDEX_W)
  ) u_slices (
      .clk,
      .index  (last_bit),
      .bank   (last_in_slice),
      .address(last_slice)
  );

  always_ff @(posedge clk) begin
    runnable <= set_inputs != '0 && set_inputs <= FIELD_W'(INPUTS)
        && set_categories != '0 && set_categories <= FIELD_W'(CATEGORIES)
        && set_committed <= set_categories
        && vigilance <= {1'b1, FRAC'(0)} && (COMPLEMENT != 0 || !complement)
        && (LEARN != 0 || !set_learning);
    full <= set_committed == set_categories;
    one_more_q <= committed + 1'b1;
    last_bit <= runnable ? BIT_W'(inputs) + BIT_W'(nc_art1_pkg::LABEL_W - 1) : '0;
    tail <= ~({{(SLICE_W - 1) {1'b1}}, 1'b0} << last_in_slice);
  end

  nc_delay #(
      .CYCLES(SETTLE_CYCLES)
  ) u_settled (
      .clk,
      .clear (rst || setting_write),
      .enable(1'b1),
      .in    (1'b1),
      .out   (settled)
  );

endmodule

`default_nettype wire
