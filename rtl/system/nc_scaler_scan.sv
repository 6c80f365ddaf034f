// SPDX-License-Identifier: Apache-2.0
// Steps through a frame and the table together, a word of the table in each enabled cycle.
//
// An entry is its control word, the base and the width of its range, the limbs of its line, and
// perhaps a count and so many exceptions. A frame ends only once `line_busy` has fallen, so a
// header or an end never meets a level on its way to the packer.
`default_nettype none

module nc_scaler_scan #(
    parameter int WORDS = 256,
    parameter     INIT  = "",

    // Derived; do not set.
    parameter int INDEX_W = nc_pkg::index_w(WORDS)
) (
    input wire clk,
    input wire rst,
    input wire enable,

    // The table on the bus, while no sample is inside.
    input wire                     claimed,
    input wire                     table_write,
    input wire [      INDEX_W-1:0] table_address,
    input wire [nc_pkg::BUS_W-1:0] table_wdata,

    input wire                                fits,
    input wire                                labelled,
    input wire [nc_scaler_pkg::TARGETS_W-1:0] targets,
    input wire [                 INDEX_W-1:0] last_word,

    input  wire                              in_valid,
    output logic                             in_ready,
    input  wire  [ nc_scaler_pkg::RAW_W-1:0] in_data,
    input  wire                              in_last,
    input  wire  [     nc_pkg::STATUS_W-1:0] in_status,

    output logic [       nc_pkg::BUS_W-1:0] word,
    output nc_scaler_pkg::role_t            role,
    output logic [nc_scaler_pkg::RAW_W-1:0] raw,        // from the cycle after the control word
    input  wire                             line_busy,

    input  wire                              may_start,  // the report has room for another frame
    output logic                             header,     // `in_data` is for the core's header
    output logic                             ending,
    output logic [nc_pkg::STATUS_ERRORS-1:0] errors      // of the frame that ends
);

  localparam int COUNT_W = nc_pkg::max(INDEX_W, nc_scaler_pkg::TARGETS_W);

  // The bits of a one-hot state.
  localparam int IDLE = 0, FETCH = 1, PRIME = 2, LABEL = 3, TARGET = 4, CONTROL = 5, BASE = 6;
  localparam int WIDTH = 7, LIMB = 8, COUNT = 9, EXCEPTION = 10, DRAIN = 11, STATES = 12;

  logic [STATES-1:0] state_q, next;
  logic [INDEX_W-1:0] address_q;
  logic [nc_pkg::BUS_W-1:0] stored;
  logic [COUNT_W-1:0] left_q;  // targets or exceptions, including the current one
  logic [2:0] fractions_q;  // limbs after the current one
  logic excepts_q;
  logic again_q;  // the next entry takes the same raw value
  logic last_q;  // `raw` is the frame's last

  wire takes = state_q[LABEL] || state_q[TARGET] || (state_q[CONTROL] && !again_q);
  wire waits = takes && !in_valid;
  wire bad = takes && in_last && (in_status != nc_pkg::STATUS_GOOD || !fits);
  wire has_targets = !in_data[0] && targets != '0;
  wire last_limb = state_q[LIMB] && fractions_q == '0;
  wire entry_ends = (last_limb && !excepts_q) || (state_q[EXCEPTION] && left_q == COUNT_W'(1));
  wire steps = enable && !waits;
  wire advance = state_q[IDLE] || (steps && !state_q[LABEL] && !state_q[TARGET]);

  assign in_ready = enable && takes;
  assign header = in_valid && ((state_q[LABEL] && labelled) || state_q[TARGET]);
  assign ending = state_q[DRAIN] && !line_busy;
  assign role = {
    state_q[CONTROL], state_q[BASE], state_q[WIDTH], state_q[LIMB], state_q[EXCEPTION], entry_ends
  };

  assign next[IDLE] = (state_q[IDLE] && !(in_valid && may_start)) || ending;
  assign next[FETCH] = state_q[IDLE] && in_valid && may_start;
  assign next[PRIME] = state_q[FETCH];
  assign next[LABEL] = state_q[PRIME];
  assign next[TARGET] = !bad
      && ((state_q[LABEL] && has_targets) || (state_q[TARGET] && left_q != COUNT_W'(1)));
  assign next[CONTROL] = (entry_ends && (again_q || !last_q)) || (!bad
      && ((state_q[LABEL] && !has_targets) || (state_q[TARGET] && left_q == COUNT_W'(1))));
  assign next[BASE] = state_q[CONTROL] && !bad;
  assign next[WIDTH] = state_q[BASE];
  assign next[LIMB] = state_q[WIDTH] || (state_q[LIMB] && !last_limb);
  assign next[COUNT] = last_limb && excepts_q;
  assign next[EXCEPTION] = state_q[COUNT] || (state_q[EXCEPTION] && !entry_ends);
  assign next[DRAIN] = bad || (entry_ends && last_q && !again_q) || (state_q[DRAIN] && line_busy);

  nc_ram #(
      .WIDTH(nc_pkg::BUS_W),
      .DEPTH(WORDS),
      .INIT (INIT),
      .NAME ("scaler_table")
  ) u_table (
      .clk,
      .write        (table_write),
      .write_address(address_q),
      .write_data   (table_wdata),
      .read         (advance),
      .read_address (address_q),
      .read_data    (stored)
  );

  always_ff @(posedge clk) begin
    if (advance) begin
      word <= stored;
      if (state_q[IDLE]) address_q <= claimed && !in_valid ? table_address : '0;
      else address_q <= address_q == last_word ? '0 : address_q + 1'b1;
    end
    if (steps) begin
      state_q <= next;
      left_q  <= state_q[LABEL] ? COUNT_W'(targets)
          : state_q[COUNT] ? word[COUNT_W-1:0] : left_q - 1'b1;
      if (takes) begin
        raw    <= in_data;
        last_q <= in_last;
        errors <= !bad ? '0
            : nc_pkg::STATUS_ERRORS'(fits ? in_status : nc_pkg::STATUS_NO_MODEL);
      end
      if (state_q[LABEL]) again_q <= 1'b0;
      if (state_q[LIMB]) fractions_q <= fractions_q - 1'b1;
      if (state_q[CONTROL]) begin
        fractions_q <= word[nc_scaler_pkg::FRACTIONS_AT+:3];
        excepts_q   <= word[nc_scaler_pkg::EXCEPTS_AT];
        again_q     <= word[nc_scaler_pkg::KIND_AT+:2] == nc_scaler_pkg::CATEGORY;
      end
    end
    if (rst) state_q <= STATES'(1 << IDLE);
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && table_write)
      assert (state_q[IDLE] && address_q == table_address)
      else $error("the table is written while a frame uses it");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
