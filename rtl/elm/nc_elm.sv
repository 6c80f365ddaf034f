// SPDX-License-Identifier: Apache-2.0
// An extreme learning machine: one hidden layer whose weights are signed powers of two, and a
// linear output layer. Features in; every output and the index of the largest out.
// docs/elm.md has the frames, the registers and the cycles.
`default_nettype none

module nc_elm #(
    parameter int DATA_W    = 16,  // tdata, in whole bytes
    parameter int INPUTS    = 5,   // max features in a sample
    parameter int NEURONS   = 10,  // max hidden neurons
    parameter int OUTPUTS   = 5,   // max outputs
    parameter int LANES     = 3,   // neurons worked on at a time
    parameter int TAPS      = 2,   // inputs that each of them takes a cycle
    parameter int RELU      = 1,   // 0: step activation, with no multiplier
    parameter int INPUT_W   = 12,  // bits of a feature
    parameter int HIDDEN_W  = 12,  // bits of ReLU's result
    parameter int WEIGHT_W  = 16,  // bits of an output weight
    parameter     INIT      = "",  // prefix of the init files' names; "": none
    parameter int COUNTER_W = 32   // bits of the shell's three counters
) (
    input wire clk,
    input wire rst,  // synchronous; it keeps the loaded model

    input  wire  [DATA_W-1:0] s_axis_tdata,
    input  wire               s_axis_tlast,
    input  wire               s_axis_tvalid,
    output logic              s_axis_tready,

    output logic [DATA_W-1:0] m_axis_tdata,
    output logic              m_axis_tlast,
    output logic              m_axis_tvalid,
    input  wire               m_axis_tready,

    input  wire  [ nc_pkg::ADDR_W-1:0] s_axil_awaddr,
    input  wire                        s_axil_awvalid,
    output logic                       s_axil_awready,
    input  wire  [  nc_pkg::BUS_W-1:0] s_axil_wdata,
    input  wire  [nc_pkg::BUS_W/8-1:0] s_axil_wstrb,
    input  wire                        s_axil_wvalid,
    output logic                       s_axil_wready,
    output logic [                1:0] s_axil_bresp,
    output logic                       s_axil_bvalid,
    input  wire                        s_axil_bready,
    input  wire  [ nc_pkg::ADDR_W-1:0] s_axil_araddr,
    input  wire                        s_axil_arvalid,
    output logic                       s_axil_arready,
    output logic [  nc_pkg::BUS_W-1:0] s_axil_rdata,
    output logic [                1:0] s_axil_rresp,
    output logic                       s_axil_rvalid,
    input  wire                        s_axil_rready
);

  localparam int BUS_W = nc_pkg::BUS_W;
  localparam int ERRORS_W = nc_elm_pkg::ERRORS_W;

  logic bus_start, bus_write, bus_done, bus_error;
  logic [nc_pkg::WORD_ADDR_W-1:0] bus_address;
  logic [BUS_W-1:0] bus_wdata, bus_rdata;
  logic [nc_pkg::count_w(INPUTS)-1:0] inputs;
  logic in_valid, in_ready, in_last, out_valid, out_ready, out_last;
  logic [nc_elm_pkg::FEATURE_W-1:0] in_feature;
  logic [nc_pkg::STATUS_W-1:0] in_status;
  logic [nc_elm_pkg::OUTPUT_W-1:0] out_data;

  nc_shell #(
      .DATA_W(DATA_W),
      .COUNTER_W(COUNTER_W),
      .WORD_BYTES(nc_elm_pkg::FEATURE_W / 8),
      .MAX_LENGTH(INPUTS),
      .OUT_BYTES(nc_elm_pkg::OUTPUT_W / 8),
      .ID("ELM "),
      .SIZES(10),
      .BUILT({
        BUS_W'(DATA_W),
        BUS_W'(INPUTS),
        BUS_W'(NEURONS),
        BUS_W'(OUTPUTS),
        BUS_W'(LANES),
        BUS_W'(TAPS),
        BUS_W'(RELU),
        BUS_W'(INPUT_W),
        BUS_W'(HIDDEN_W),
        BUS_W'(WEIGHT_W)
      })
  ) u_shell (
      .clk, .rst, .in_valid, .in_ready, .in_last, .in_status, .out_valid, .out_ready, .out_data,
      .out_last, .bus_start, .bus_write, .bus_address, .bus_wdata, .bus_done, .bus_error,
      .bus_rdata,
      .core_ready(1'b1),
      .length    (inputs),
      .in_data   (in_feature),
      .*  // the AXI ports
  );

  nc_elm_pkg::access_t access;
  logic [BUS_W-1:0] rdata;
  logic fits;
  logic [nc_pkg::count_w(NEURONS)-1:0] neurons;
  logic [nc_pkg::count_w(OUTPUTS)-1:0] outputs;
  logic [nc_elm_pkg::SHIFT_W-1:0] shift;

  nc_elm_regs #(
      .INPUTS (INPUTS),
      .NEURONS(NEURONS),
      .OUTPUTS(OUTPUTS),
      .INIT   (INIT)
  ) u_regs (
      .clk, .rst, .bus_start, .bus_write, .bus_address, .bus_wdata, .bus_done, .bus_error,
      .bus_rdata, .access, .rdata, .fits, .inputs, .neurons, .outputs, .shift
  );

  wire [ERRORS_W-1:0] in_errors = ERRORS_W'(fits ? in_status : nc_pkg::STATUS_NO_MODEL);

  nc_elm_engine #(
      .INPUTS  (INPUTS),
      .NEURONS (NEURONS),
      .OUTPUTS (OUTPUTS),
      .LANES   (LANES),
      .TAPS    (TAPS),
      .RELU    (RELU),
      .INPUT_W (INPUT_W),
      .HIDDEN_W(HIDDEN_W),
      .WEIGHT_W(WEIGHT_W),
      .INIT    (INIT)
  ) u_engine (
      .clk, .rst, .inputs, .neurons, .outputs, .shift, .access, .rdata, .in_valid, .in_ready,
      .in_feature, .in_last, .in_errors, .out_valid, .out_ready, .out_data, .out_last
  );

endmodule

`default_nettype wire
