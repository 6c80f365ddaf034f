// SPDX-License-Identifier: Apache-2.0
// Takes a raw value to its level, as the words of its entry go by. The level comes five enabled
// cycles after the last word, and entries are at least four words long.
//
//   place = raw - base        level = floor(place * gain + offset), corrected and saturated
//
// The sum is made a limb a cycle, from the lowest, and each finished limb is dropped.
`default_nettype none

module nc_scaler_line #(
    parameter int SPAN_W = 32
) (
    input wire clk,
    input wire rst,
    input wire enable,

    input wire [nc_scaler_pkg::LEVEL_W-1:0] top,
    input wire                              fills,

    input wire [       nc_pkg::BUS_W-1:0] word,
    input wire nc_scaler_pkg::role_t      role,
    input wire [nc_scaler_pkg::RAW_W-1:0] raw,

    output logic                              busy,
    output logic                              valid,
    output logic [nc_scaler_pkg::LEVEL_W-1:0] level,
    output logic                              far     // a pulse of one enabled cycle
);

  localparam int RAW_W = nc_scaler_pkg::RAW_W;
  localparam int LIMB_W = nc_scaler_pkg::LIMB_W;
  localparam int LEVEL_W = nc_scaler_pkg::LEVEL_W;
  localparam int SUM_W = SPAN_W + LIMB_W;
  localparam int LINE_W = LEVEL_W + 2;  // signed; a line runs a quarter beyond the levels

  // The entry that is being read

  logic [LEVEL_W-1:0] fill_q;
  logic [1:0] kind_q;
  logic negative_q, raises_q;
  logic [RAW_W-1:0] place_q;
  logic missing_q, below_q, above_q, excepted_q;

  always_ff @(posedge clk) begin
    if (enable && role.control) begin
      fill_q     <= word[LEVEL_W-1:0];
      kind_q     <= word[nc_scaler_pkg::KIND_AT+:2];
      negative_q <= word[nc_scaler_pkg::NEGATIVE_AT];
      raises_q   <= word[nc_scaler_pkg::RAISES_AT];
    end
    if (enable && role.base) begin
      {below_q, place_q} <= {raw[RAW_W-1], raw} - {word[RAW_W-1], word};
      missing_q <= fills && raw == {1'b1, {(RAW_W - 1) {1'b0}}};
    end
    if (enable && role.width) {above_q, excepted_q} <= {place_q > word, 1'b0};
    if (enable && role.exception && place_q[SPAN_W-1:0] == word[SPAN_W-1:0]) excepted_q <= 1'b1;
  end

  // The sum

  logic [2*LIMB_W-1:0] low_q;
  logic [SPAN_W-1:0] high;
  logic [LIMB_W-1:0] offset_q;
  logic [SUM_W-1:0] term_q, sum_q;
  logic [1:0] limb_q, start_q;  // a limb, or the word before the first, is so far on

  generate
    if (SPAN_W > LIMB_W) begin : g_wide
      always_ff @(posedge clk) if (enable) high <= place_q[RAW_W-1:LIMB_W] * word[LIMB_W-1:0];
    end else begin : g_narrow
      assign high = '0;
    end
  endgenerate

  always_ff @(posedge clk) begin
    if (enable) begin
      limb_q   <= {limb_q[0], role.limb};
      start_q  <= {start_q[0], role.width};
      low_q    <= place_q[LIMB_W-1:0] * word[LIMB_W-1:0];
      offset_q <= word[2*LIMB_W-1:LIMB_W];
      term_q   <= {high, offset_q} + SUM_W'(low_q);
      if (start_q[1]) sum_q <= '0;
      else if (limb_q[1]) sum_q <= (sum_q >> LIMB_W) + term_q;
    end
  end

  // The entry that has been read. The next one does not reach these for four cycles.

  logic [3:0] ended_q;
  logic forced_q;  // the line does not apply
  logic [LEVEL_W-1:0] forced_level_q;
  logic [LINE_W-1:0] correction_q, line_q;

  wire outside = below_q || above_q;
  wire filled = missing_q || kind_q != nc_scaler_pkg::NUMBER;
  wire lowered = excepted_q && !raises_q;

  assign busy = valid || ended_q != '0;

  always_ff @(posedge clk) begin
    if (enable) begin
      {valid, ended_q} <= {ended_q, role.last};
      far <= ended_q[0] && outside && !missing_q && kind_q <= nc_scaler_pkg::CONSTANT;
      if (ended_q[0]) begin
        forced_q <= missing_q || outside;
        forced_level_q <= filled ? fill_q : below_q ? '0 : top;
        correction_q <= {
          {2{negative_q || lowered}}, negative_q != lowered, {(LIMB_W - 1) {lowered}}, excepted_q
        };
      end
      line_q <= sum_q[LINE_W-1:0] + correction_q;
      level <= forced_q ? forced_level_q
          : line_q[LINE_W-1] ? '0
          : line_q[LINE_W-2:0] > {1'b0, top} ? top : line_q[LEVEL_W-1:0];
    end
    if (rst) {valid, ended_q, far} <= '0;
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && role.last)
      assert (ended_q[2:0] == '0)
      else $error("an entry of fewer than four words");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
