// SPDX-License-Identifier: Apache-2.0
// A binarised network: a table of 3x3 convolutions, 2x2 max-pooling and dense layers, whose weights
// and activations have one bit. An image in; every score and the index of the largest out.
// docs/bnn.md has the frames, the registers and the cycles.
`default_nettype none

module nc_bnn #(
    parameter int DATA_W      = 16,  // tdata, in whole bytes
    parameter int LAYERS      = 4,   // max layers
    parameter int INPUT_WORDS = 64,  // 3-byte words that hold a sample
    parameter int MAP_WORDS   = 64,  // 64-bit words that hold the feature maps
    parameter int ROWS        = 32,  // rows of weights, each 64 bits for 64 neurons
    parameter int OUTPUTS     = 10,  // max scores
    parameter int LANES       = 4,   // neurons worked on at a time
    parameter int SUM_W       = 16,  // bits of a neuron's accumulator
    parameter     INIT        = "",  // prefix of the init files' names; "": none
    parameter int COUNTER_W   = 32   // bits of the shell's three counters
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
  localparam int ERRORS_W = nc_bnn_pkg::ERRORS_W;
  localparam int MAX_LENGTH = nc_bnn_pkg::INPUT_WORD_BYTES * INPUT_WORDS;

  logic bus_start, bus_write, bus_done, bus_error;
  logic [nc_pkg::WORD_ADDR_W-1:0] bus_address;
  logic [BUS_W-1:0] bus_wdata, bus_rdata;
  logic [nc_pkg::count_w(MAX_LENGTH)-1:0] length, pixel_bytes;
  logic in_valid, in_ready, in_last, out_valid, out_ready, out_last;
  logic [7:0] in_byte;
  logic [nc_pkg::STATUS_W-1:0] in_status;
  logic [nc_bnn_pkg::WORD_W-1:0] out_data;

  nc_shell #(
      .DATA_W(DATA_W),
      .COUNTER_W(COUNTER_W),
      .WORD_BYTES(1),
      .MAX_LENGTH(MAX_LENGTH),
      .OUT_BYTES(nc_bnn_pkg::WORD_W / 8),
      .ID("BNN "),
      .SIZES(8),
      .BUILT({
        BUS_W'(DATA_W),
        BUS_W'(LAYERS),
        BUS_W'(INPUT_WORDS),
        BUS_W'(MAP_WORDS),
        BUS_W'(ROWS),
        BUS_W'(OUTPUTS),
        BUS_W'(LANES),
        BUS_W'(SUM_W)
      })
  ) u_shell (
      .clk, .rst, .length, .in_valid, .in_ready, .in_last, .in_status, .out_valid, .out_ready,
      .out_data, .out_last, .bus_start, .bus_write, .bus_address, .bus_wdata, .bus_done,
      .bus_error, .bus_rdata,
      .core_ready(1'b1),
      .in_data   (in_byte),
      .*  // the AXI ports
  );

  nc_bnn_pkg::access_t access;
  logic [BUS_W-1:0] layers_rdata, weights_rdata;
  logic fits, binary_input;
  logic [nc_pkg::index_w(LAYERS)-1:0] last_layer;
  logic [nc_pkg::index_w(OUTPUTS)-1:0] last_output;
  logic [7:0] last_mask;

  nc_bnn_regs #(
      .LAYERS     (LAYERS),
      .INPUT_WORDS(INPUT_WORDS),
      .MAP_WORDS  (MAP_WORDS),
      .ROWS       (ROWS),
      .OUTPUTS    (OUTPUTS),
      .SUM_W      (SUM_W),
      .INIT       (INIT)
  ) u_regs (
      .clk, .rst, .bus_start, .bus_write, .bus_address, .bus_wdata, .bus_done, .bus_error,
      .bus_rdata, .access, .layers_rdata, .weights_rdata, .fits, .length, .last_layer,
      .last_output, .binary_input, .pixel_bytes, .last_mask
  );

  wire [ERRORS_W-1:0] in_errors = ERRORS_W'(fits ? in_status : nc_pkg::STATUS_NO_MODEL);

  nc_bnn_engine #(
      .LAYERS     (LAYERS),
      .INPUT_WORDS(INPUT_WORDS),
      .MAP_WORDS  (MAP_WORDS),
      .ROWS       (ROWS),
      .OUTPUTS    (OUTPUTS),
      .LANES      (LANES),
      .SUM_W      (SUM_W),
      .INIT       (INIT)
  ) u_engine (
      .clk, .rst, .last_layer, .last_output, .binary_input, .pixel_bytes, .last_mask, .access,
      .layers_rdata, .weights_rdata, .in_valid, .in_ready, .in_byte, .in_last, .in_errors,
      .out_valid, .out_ready, .out_data, .out_last
  );

endmodule

`default_nettype wire
