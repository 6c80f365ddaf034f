// SPDX-License-Identifier: Apache-2.0
// Decodes the core's own addresses, as nc_elm.rdl maps them, and holds the model's settings.
// An access is answered ACCESS_CYCLES + 1 cycles after `bus_start`.
`default_nettype none

module nc_elm_regs #(
    parameter int INPUTS  = 5,
    parameter int NEURONS = 10,
    parameter int OUTPUTS = 5,
    parameter     INIT    = "",

    // Derived; do not set.
    parameter int BUS_W     = nc_pkg::BUS_W,
    parameter int ADDR_W    = nc_pkg::WORD_ADDR_W,
    parameter int INPUTS_W  = nc_pkg::count_w(INPUTS),
    parameter int NEURONS_W = nc_pkg::count_w(NEURONS),
    parameter int OUTPUTS_W = nc_pkg::count_w(OUTPUTS)
) (
    input wire clk,
    input wire rst,

    input  wire               bus_start,
    input  wire               bus_write,
    input  wire  [ADDR_W-1:0] bus_address,
    input  wire  [ BUS_W-1:0] bus_wdata,
    output logic              bus_done,
    output logic              bus_error,
    output logic [ BUS_W-1:0] bus_rdata,

    output nc_elm_pkg::access_t access,
    input  wire [BUS_W-1:0]     rdata,

    output logic                           fits,     // if not, each size is given as 1
    output logic [           INPUTS_W-1:0] inputs,
    output logic [          NEURONS_W-1:0] neurons,
    output logic [          OUTPUTS_W-1:0] outputs,
    output logic [nc_elm_pkg::SHIFT_W-1:0] shift
);

  localparam int ACCESS_CYCLES = nc_elm_pkg::ACCESS_CYCLES;
  localparam int ROW_W = $clog2(nc_elm_pkg::MAX_NEURONS);
  localparam int INPUT_INDEX_W = $clog2(nc_elm_pkg::MAX_INPUTS);
  localparam int OUTPUT_INDEX_W = $clog2(nc_elm_pkg::MAX_OUTPUTS);
  localparam int SIZE_W = 16;
  localparam int WORDS = 2;
  localparam int USED_W = 3 * SIZE_W + nc_elm_pkg::SHIFT_W;

  // In words. Each window is aligned to its size.
  localparam int SETTINGS = 'h100 / 4;
  localparam int INTERCEPTS = 'h1000 / 4;
  localparam int BIASES = 'h2000 / 4;
  localparam int OUTPUT_WEIGHTS = 'h400000 / 4;
  localparam int INPUT_WEIGHTS = 'h800000 / 4;

  // Is the address in a window of 2^row_w rows of 2^column_w words, and in its used part?
  function automatic logic in_window(input logic [ADDR_W-1:0] address, input int base,
                                     input int row_w, column_w, rows, columns);
    in_window = (32'(address) >> (row_w + column_w)) == (base >> (row_w + column_w))
        && ((32'(address) >> column_w) & (2 ** row_w - 1)) < rows
        && (32'(address) & (2 ** column_w - 1)) < columns;
  endfunction

  logic [nc_elm_pkg::TABLES-1:0] mapped, select_q;
  logic [ACCESS_CYCLES-1:0] waiting_q;
  logic [ROW_W-1:0] row_q;
  logic [INPUT_INDEX_W-1:0] column_q;
  logic setting_q;
  logic [BUS_W-1:0] setting_rdata;

  wire setting = in_window(bus_address, SETTINGS, 1, 0, WORDS, 1);
  wire ending = waiting_q[ACCESS_CYCLES-1];

  assign mapped[nc_elm_pkg::INTERCEPTS] = in_window(
      bus_address, INTERCEPTS, OUTPUT_INDEX_W, 0, OUTPUTS, 1
  );
  assign mapped[nc_elm_pkg::BIASES] = in_window(bus_address, BIASES, ROW_W, 0, NEURONS, 1);
  assign mapped[nc_elm_pkg::OUTPUT_WEIGHTS] = in_window(
      bus_address, OUTPUT_WEIGHTS, ROW_W, OUTPUT_INDEX_W, NEURONS, OUTPUTS
  );
  assign mapped[nc_elm_pkg::INPUT_WEIGHTS] = in_window(
      bus_address, INPUT_WEIGHTS, ROW_W, INPUT_INDEX_W, NEURONS, INPUTS
  );

  assign access = {select_q, ending && bus_write, row_q, column_q, bus_wdata};

  always_ff @(posedge clk) begin
    {bus_done, waiting_q} <= {waiting_q, bus_start};
    if (bus_start) begin
      select_q  <= mapped;
      setting_q <= setting;
      column_q  <= bus_address[INPUT_INDEX_W-1:0];
      if (32'(bus_address) >= INPUT_WEIGHTS) begin
        row_q <= bus_address[INPUT_INDEX_W+:ROW_W];
      end else if (32'(bus_address) >= OUTPUT_WEIGHTS) begin
        row_q <= bus_address[OUTPUT_INDEX_W+:ROW_W];
      end else begin
        row_q <= bus_address[ROW_W-1:0];
      end
    end
    if (ending) begin
      select_q  <= '0;
      bus_error <= select_q == '0 && !setting_q;
      bus_rdata <= setting_q ? setting_rdata : rdata;
    end
    if (rst) {bus_done, waiting_q, select_q} <= '0;
  end

  /* verilator lint_off UNUSEDSIGNAL */  // the second word is not full
  logic [WORDS*BUS_W-1:0] settings;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [SIZE_W-1:0] set_inputs, set_neurons, set_outputs;

  nc_settings #(
      .WORDS(WORDS),
      .MASKS((WORDS * BUS_W)'({USED_W{1'b1}})),
      .INIT (INIT)
  ) u_settings (
      .clk,
      .write   (waiting_q[0] && setting_q && bus_write),
      .address (bus_address[0]),
      .wdata   (bus_wdata),
      .rdata   (setting_rdata),
      .settings
  );

  assign {shift, set_outputs, set_neurons, set_inputs} = settings[USED_W-1:0];

  // These settle within the access that changes them, and before a sample can follow a reset.
  always_ff @(posedge clk) begin
    fits <= set_inputs != '0 && set_inputs <= SIZE_W'(INPUTS)
        && set_neurons != '0 && set_neurons <= SIZE_W'(NEURONS)
        && set_outputs != '0 && set_outputs <= SIZE_W'(OUTPUTS);
    inputs <= fits ? INPUTS_W'(set_inputs) : 1;
    neurons <= fits ? NEURONS_W'(set_neurons) : 1;
    outputs <= fits ? OUTPUTS_W'(set_outputs) : 1;
  end

endmodule

`default_nettype wire
