// SPDX-License-Identifier: Apache-2.0
// Decodes the scaler's addresses, as nc_scaler.rdl maps them, and holds its settings.
// An access is answered five cycles after `bus_start`; its address and data stay until then.
`default_nettype none

module nc_scaler_regs #(
    parameter int DATA_W       = 16,
    parameter int CORE_BYTES   = 32,
    parameter int WORDS        = 256,
    parameter int SPAN_W       = 32,
    parameter int THERMOMETERS = 1,
    parameter int SPIKES       = 1,
    parameter int MAX_LENGTH   = 257,
    parameter     INIT         = "",

    // Derived; do not set.
    parameter int LENGTH_W = nc_pkg::count_w(MAX_LENGTH),
    parameter int INDEX_W  = nc_pkg::index_w(WORDS)
) (
    input wire clk,
    input wire rst,

    input  wire                            bus_start,
    input  wire                            bus_write,
    input  wire  [nc_pkg::WORD_ADDR_W-1:0] bus_address,
    input  wire  [      nc_pkg::BUS_W-1:0] bus_wdata,
    output logic                           bus_done,
    output logic                           bus_error,
    output logic [      nc_pkg::BUS_W-1:0] bus_rdata,

    input  wire  busy,
    output logic hold,
    output logic claimed,  // an access to the settings or the table: start no sample

    output logic                     table_write,
    input  wire  [nc_pkg::BUS_W-1:0] table_word,   // three cycles after `claimed` rises

    output logic                                fits,      // if not, both lengths are 1
    output logic [              2*LENGTH_W-1:0] lengths,   // in words, as nc_frame_in takes them
    output logic [nc_scaler_pkg::TARGETS_W-1:0] targets,
    output logic                                labelled,
    output logic [  nc_scaler_pkg::LEVEL_W-1:0] top,
    output logic                                fills,
    output logic [                 INDEX_W-1:0] last_word,
    output nc_scaler_pkg::packing_t             packing
);

  localparam int BUS_W = nc_pkg::BUS_W;
  localparam int VALUES_W = 20;
  localparam int COUNT_W = 18;
  localparam int SETTINGS_WORDS = 5;
  localparam int SIZES = 6;
  localparam logic [BUS_W-1:0] ID = 32'h5343414C;  // "SCAL"

  // In words.
  localparam int CONTROL = 'h04 / 4;
  localparam int STATUS = 'h08 / 4;
  localparam int BUILT = 'h40 / 4;
  localparam int SETTINGS = 'h100 / 4;
  localparam int ENTRIES = 'h80000 / 4;

  // A build keeps only the bits that it uses.
  localparam logic [SETTINGS_WORDS*BUS_W-1:0] MASKS = {
    32'h0003_FFFF,
    THERMOMETERS != 0 ? 16'hFFFF : 16'h0,
    SPIKES != 0 ? 16'hFFFF : 16'h0,
    32'h0008_FFFF | (SPIKES != 0 ? 32'h7_0000 : 32'h0) | (THERMOMETERS != 0 ? 32'h10_0000 : 32'h0),
    32'h0011_FFFF,
    32'h7FFF_FFFF
  };

  // Is the address one of `used` words from `base`, which is aligned to 2^index_w?
  function automatic logic in_window(input logic [nc_pkg::WORD_ADDR_W-1:0] address,
                                     input int base, index_w, used);
    in_window = (32'(address) >> index_w) == (base >> index_w)
        && (32'(address) & (2 ** index_w - 1)) < used;
  endfunction

  logic [3:0] waiting_q;
  logic control_q, fixed_q, setting_q, entry_q;  // what is addressed
  logic refused_q;
  logic [BUS_W-1:0] fixed_rdata, setting_rdata;

  wire setting = in_window(bus_address, SETTINGS, 3, SETTINGS_WORDS);
  wire entry = in_window(bus_address, ENTRIES, $clog2(nc_scaler_pkg::MAX_WORDS), WORDS);
  wire [31:0] fixed_index = 32'(bus_address[4:0]);
  wire writing = waiting_q[2] && bus_write && !refused_q;
  wire stored = (setting_q || entry_q) && !refused_q;

  assign table_write = writing && entry_q;

  always_comb begin
    case (fixed_index)
      CONTROL:   fixed_rdata = BUS_W'(hold);
      STATUS:    fixed_rdata = BUS_W'(busy);
      BUILT:     fixed_rdata = DATA_W;
      BUILT + 1: fixed_rdata = CORE_BYTES;
      BUILT + 2: fixed_rdata = WORDS;
      BUILT + 3: fixed_rdata = SPAN_W;
      BUILT + 4: fixed_rdata = THERMOMETERS;
      BUILT + 5: fixed_rdata = SPIKES;
      default:   fixed_rdata = ID;
    endcase
  end

  always_ff @(posedge clk) begin
    {bus_done, waiting_q} <= {waiting_q, bus_start};
    if (bus_start) begin
      control_q <= 32'(bus_address) == CONTROL;
      fixed_q   <= in_window(bus_address, 0, 2, STATUS + 1)
          || in_window(bus_address, BUILT, 3, SIZES);
      setting_q <= setting;
      entry_q   <= entry;
      claimed   <= (bus_address >> nc_pkg::SHELL_ADDR_W) != '0;
    end
    if (waiting_q[1]) refused_q <= busy;  // by now `busy` can no longer rise
    if (waiting_q[2] && bus_write && control_q) hold <= bus_wdata[0];
    if (waiting_q[3]) begin
      claimed   <= 1'b0;
      bus_error <= !(stored || (bus_write ? control_q : fixed_q));
      bus_rdata <= fixed_q ? fixed_rdata : !stored ? '0 : entry_q ? table_word : setting_rdata;
    end
    if (rst) {bus_done, waiting_q, claimed, hold} <= '0;
  end

  /* verilator lint_off UNUSEDSIGNAL */  // no word is full
  logic [SETTINGS_WORDS*BUS_W-1:0] settings;
  /* verilator lint_on UNUSEDSIGNAL */

  wire write = writing && setting_q;
  wire [2:0] address = bus_address[2:0];

  // The core's own settings have the plain name.
  generate
    if (INIT != "") begin : g_from_file
      nc_settings #(
          .WORDS(SETTINGS_WORDS),
          .MASKS(MASKS),
          .INIT ({INIT, "scaler_"})
      ) u_settings (
          .clk, .write, .address, .settings,
          .wdata(bus_wdata),
          .rdata(setting_rdata)
      );
    end else begin : g_from_zero
      nc_settings #(
          .WORDS(SETTINGS_WORDS),
          .MASKS(MASKS)
      ) u_settings (
          .clk, .write, .address, .settings,
          .wdata(bus_wdata),
          .rdata(setting_rdata)
      );
    end
  endgenerate

  logic [VALUES_W-1:0] values;
  logic [VALUES_W:0] numbers_q;  // of a training sample, after its label

  wire [COUNT_W-1:0] words = settings[4*BUS_W+:COUNT_W];

  assign {labelled, targets, values} = settings[30:0];
  assign top = settings[BUS_W+:nc_scaler_pkg::LEVEL_W];
  assign fills = settings[BUS_W+20];
  assign packing = {settings[3*BUS_W+:BUS_W], settings[2*BUS_W+:21]};

  // These settle before a sample can follow the access that changes them, or a reset.
  always_ff @(posedge clk) begin
    numbers_q <= (VALUES_W + 1)'(values) + (VALUES_W + 1)'(targets);
    last_word <= INDEX_W'(words - 1'b1);
    fits <= values != '0 && 32'(numbers_q) < MAX_LENGTH && words != '0 && 32'(words) <= WORDS;
    lengths <= fits ? {LENGTH_W'(numbers_q + 1'b1), LENGTH_W'(values + 1'b1)} : {2{LENGTH_W'(1)}};
  end

endmodule

`default_nettype wire
