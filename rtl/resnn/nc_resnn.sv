// SPDX-License-Identifier: Apache-2.0
// ReSNN-DCT: layers of Izhikevich neurons whose weights and delays are stored only as paired DCT
// coefficients. Spike times in, spike counts out, one sample at a time.
// docs/resnn.md has the frames, the registers and the cycles.
`default_nettype none

module nc_resnn #(
    parameter int DATA_W       = 16,    // tdata, in whole bytes
    parameter int SYNAPSES     = 20,    // the largest N: max synapses of one neuron
    parameter int NEURONS      = 12,    // all layers together
    parameter int LAYERS       = 2,
    parameter int WORDS        = 512,   // 32-bit words that hold the paired coefficients
    parameter int LANES        = 3,     // points, or with FORWARD orders, transformed at once
    parameter int NEURON_UNITS = 1,     // neuron steps a cycle; with FORWARD, for each 4 lanes
    parameter int COEF_W       = 18,    // bits of the widest coefficient code
    parameter int MEAN_FRAC    = 6,     // fraction bits of a tail mean
    parameter int BASIS_FRAC   = 17,    // of the DCT basis
    parameter int SCALE_FRAC   = 20,    // of the coefficient scale
    parameter int ROWS         = 1,     // max rows of an image; 1 leaves the 2-D transform out
    parameter int COLUMNS      = 1024,  // max inputs in one row of the first layer
    parameter int SERIAL       = 0,     // 1: no DSP and fewer registers, at 1/33 of the speed
    parameter int FORWARD      = 0,     // 1: transform a layer's inputs, and restore no weight
    parameter     INIT         = "",    // prefix of the init files' names; "": none
    parameter int COUNTER_W    = 32     // bits of the shell's three counters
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
  localparam int WORD_W = nc_resnn_pkg::TIME_W;

  logic bus_start, bus_write, bus_done, bus_error;
  logic [nc_pkg::WORD_ADDR_W-1:0] bus_address;
  logic [BUS_W-1:0] bus_wdata, bus_rdata;
  logic configured;
  logic [nc_pkg::count_w(SYNAPSES)-1:0] inputs;
  logic in_valid, in_ready, in_last, out_valid, out_ready, out_last;
  logic [WORD_W-1:0] in_time, out_data;
  logic [nc_pkg::STATUS_W-1:0] in_status;

  nc_shell #(
      .DATA_W(DATA_W),
      .COUNTER_W(COUNTER_W),
      .WORD_BYTES(WORD_W / 8),
      .MAX_LENGTH(SYNAPSES),
      .OUT_BYTES(WORD_W / 8),
      .ID("RSNN"),
      .SIZES(15),
      .BUILT({
        BUS_W'(DATA_W),
        BUS_W'(SYNAPSES),
        BUS_W'(NEURONS),
        BUS_W'(LAYERS),
        BUS_W'(WORDS),
        BUS_W'(LANES),
        BUS_W'(NEURON_UNITS),
        BUS_W'(COEF_W),
        BUS_W'(MEAN_FRAC),
        BUS_W'(BASIS_FRAC),
        BUS_W'(SCALE_FRAC),
        BUS_W'(ROWS),
        BUS_W'(COLUMNS),
        BUS_W'(SERIAL),
        BUS_W'(FORWARD)
      })
  ) u_shell (
      .clk, .rst, .in_valid, .in_ready, .in_last, .in_status, .out_valid, .out_ready, .out_data,
      .out_last, .bus_start, .bus_write, .bus_address, .bus_wdata, .bus_done, .bus_error,
      .bus_rdata,
      .core_ready(configured),
      .length    (inputs),
      .in_data   (in_time),
      .*  // the AXI ports
  );

  nc_resnn_pkg::access_t access;
  logic [nc_resnn_pkg::MEMORIES*BUS_W-1:0] rdata;
  logic trace;

  nc_resnn_regs #(
      .NEURONS    (NEURONS),
      .LAYERS     (LAYERS),
      .WORDS      (WORDS),
      .ROWS       (ROWS),
      .FORWARD    (FORWARD),
      .TABLE_DEPTH(nc_resnn_pkg::table_depth(SYNAPSES, COLUMNS, NEURONS, LAYERS, ROWS, FORWARD))
  ) u_regs (
      .clk, .rst, .bus_start, .bus_write, .bus_address, .bus_wdata, .bus_done, .bus_error,
      .bus_rdata, .access, .rdata, .trace
  );

  nc_resnn_engine #(
      .SYNAPSES    (SYNAPSES),
      .NEURONS     (NEURONS),
      .LAYERS      (LAYERS),
      .WORDS       (WORDS),
      .LANES       (LANES),
      .NEURON_UNITS(NEURON_UNITS),
      .COEF_W      (COEF_W),
      .MEAN_FRAC   (MEAN_FRAC),
      .BASIS_FRAC  (BASIS_FRAC),
      .SCALE_FRAC  (SCALE_FRAC),
      .ROWS        (ROWS),
      .COLUMNS     (COLUMNS),
      .SERIAL      (SERIAL),
      .FORWARD     (FORWARD),
      .INIT        (INIT)
  ) u_engine (
      .clk, .rst, .access, .rdata, .trace, .configured, .inputs, .in_valid, .in_ready, .in_time,
      .in_last, .in_status, .out_valid, .out_ready, .out_data, .out_last
  );

endmodule

`default_nettype wire
