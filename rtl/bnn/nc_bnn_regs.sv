// SPDX-License-Identifier: Apache-2.0
// Decodes the core's own addresses, as nc_bnn.rdl maps them, and holds the model's settings.
// An access is answered WRITE_CYCLES + 1 or READ_CYCLES + 1 cycles after `bus_start`.
`default_nettype none

module nc_bnn_regs #(
    parameter int LAYERS      = 4,
    parameter int INPUT_WORDS = 64,
    parameter int MAP_WORDS   = 64,
    parameter int ROWS        = 32,
    parameter int OUTPUTS     = 10,
    parameter int SUM_W       = 16,
    parameter     INIT        = "",

    // Derived; do not set.
    parameter int BUS_W      = nc_pkg::BUS_W,
    parameter int ADDR_W     = nc_pkg::WORD_ADDR_W,
    parameter int MAX_LENGTH = nc_bnn_pkg::INPUT_WORD_BYTES * INPUT_WORDS,
    parameter int LENGTH_W   = nc_pkg::count_w(MAX_LENGTH),
    parameter int LAYER_W    = nc_pkg::index_w(LAYERS),
    parameter int OUTPUT_W   = nc_pkg::index_w(OUTPUTS)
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

    output nc_bnn_pkg::access_t access,
    input  wire [BUS_W-1:0]     layers_rdata,
    input  wire [BUS_W-1:0]     weights_rdata,

    output logic                fits,
    output logic [LENGTH_W-1:0] length,        // of a sample in bytes; 1 if the model does not fit
    output logic [ LAYER_W-1:0] last_layer,
    output logic [OUTPUT_W-1:0] last_output,
    output logic                binary_input,
    output logic [LENGTH_W-1:0] pixel_bytes,
    output logic [         7:0] last_mask      // the bits in use of a pixel's last byte
);

  localparam int READ_CYCLES = nc_bnn_pkg::READ_CYCLES;
  localparam int ROW_W = nc_bnn_pkg::ADDRESS_W;
  localparam int SIZE_W = nc_bnn_pkg::SIZE_W;
  localparam int COLUMN_W = $clog2(2 * nc_bnn_pkg::BLOCK);
  localparam int WORDS = 4;  // of the settings, and of a layer in the table

  // In words. Each window is aligned to its size.
  localparam int SETTINGS = 'h100 / 4;
  localparam int TABLE = 'h400 / 4;
  localparam int WEIGHTS = 'h800000 / 4;

  // Is the address in a window of 2^size_w words, and in its used part?
  function automatic logic in_window(input logic [ADDR_W-1:0] address, input int base,
                                     input int size_w, used);
    in_window = (32'(address) >> size_w) == (base >> size_w)
        && (32'(address) & (2 ** size_w - 1)) < used;
  endfunction

  logic setting_q, layers_q, weights_q;
  logic [READ_CYCLES-1:0] waiting_q;
  logic [BUS_W-1:0] setting_rdata, other_rdata_q;

  wire write = bus_write && waiting_q[0];
  wire ending = bus_write ? waiting_q[nc_bnn_pkg::WRITE_CYCLES-1] : waiting_q[READ_CYCLES-1];

  assign access = {
    layers_q, weights_q, write, bus_address[COLUMN_W+:ROW_W], bus_address[7:0], bus_wdata
  };

  always_ff @(posedge clk) begin
    waiting_q <= {waiting_q[READ_CYCLES-2:0], bus_start};
    bus_done  <= ending;
    if (bus_start) begin
      setting_q <= in_window(bus_address, SETTINGS, $clog2(WORDS), WORDS);
      layers_q  <= in_window(bus_address, TABLE, 8, WORDS * LAYERS);
      weights_q <= in_window(bus_address, WEIGHTS, ROW_W + COLUMN_W, ROWS << COLUMN_W);
    end
    if (ending) begin
      bus_error <= !(setting_q || layers_q || weights_q);
      bus_rdata <= bus_write ? '0 : weights_q ? weights_rdata : other_rdata_q;
    end
    other_rdata_q <= layers_q ? layers_rdata : setting_rdata;
    if (rst || ending) {waiting_q, layers_q, weights_q} <= '0;
    if (rst) bus_done <= 1'b0;
  end

  /* verilator lint_off UNUSEDSIGNAL */  // two words are not full
  logic [WORDS*BUS_W-1:0] settings;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [SIZE_W-1:0] layers, outputs, set_length, channels, input_words, map_words, rows, sum_w;

  nc_settings #(
      .WORDS(WORDS),
      .MASKS({32'h003F_FFFF, 32'hFFFF_FFFF, 32'hFFFF_FFFF, 32'hFFFF_01FF}),
      .INIT (INIT)
  ) u_settings (
      .clk,
      .write   (write && setting_q),
      .address (bus_address[1:0]),
      .wdata   (bus_wdata),
      .rdata   (setting_rdata),
      .settings
  );

  assign layers = SIZE_W'(settings[7:0]);
  assign binary_input = settings[8];
  assign {sum_w, rows, map_words, input_words, channels, set_length, outputs} =
      settings[WORDS*BUS_W-1:SIZE_W];

  function automatic logic one_to(input logic [SIZE_W-1:0] size, input int limit);
    one_to = size != '0 && 32'(size) <= limit;
  endfunction

  wire [SIZE_W-1:0] last_channel = channels - 1'b1;

  // These settle within the access that changes them, and before a sample can follow a reset.
  always_ff @(posedge clk) begin
    fits <= one_to(layers, LAYERS) && one_to(outputs, OUTPUTS) && one_to(set_length, MAX_LENGTH)
        && channels != '0 && one_to(input_words, INPUT_WORDS) && one_to(map_words, MAP_WORDS)
        && one_to(rows, ROWS) && one_to(sum_w, SUM_W);
    length <= fits ? LENGTH_W'(set_length) : 1;
    last_layer <= LAYER_W'(layers - 1'b1);
    last_output <= OUTPUT_W'(outputs - 1'b1);
    pixel_bytes <= LENGTH_W'(binary_input ? (last_channel >> 3) + 1'b1 : channels);
    last_mask <= binary_input ? ~(8'hFE << last_channel[2:0]) : '1;
  end

endmodule

`default_nettype wire
