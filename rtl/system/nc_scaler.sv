// SPDX-License-Identifier: Apache-2.0
// Stands in front of any core, and turns frames of raw 32-bit values into the core's samples.
// It takes a cycle for each word of a feature's entry, usually four to six. Results pass with no
// delay, and get a flag if a value was far outside the trained range.
//
//   frame_in -> scan -> line -> pack -> gearbox -> the core -> report
//
// It is busy from the first beat of a sample to the last beat of its result. As in a core, an
// access above 0xFF is then refused, and no sample starts during one.
`default_nettype none

module nc_scaler #(
    parameter int DATA_W       = 16,
    parameter int CORE_BYTES   = 32,   // of the longest sample that the core's build takes
    parameter int WORDS        = 256,  // of the table
    parameter int SPAN_W       = 32,   // 16 or 32: the bits that hold the width of a raw range
    parameter int THERMOMETERS = 1,    // 1: it can pack codes as thermometers or bits
    parameter int SPIKES       = 1,    // 1: it can turn codes into spike times
    parameter     INIT         = ""    // the prefix of the init files; "": start with no table
) (
    input wire clk,
    input wire rst,

    input  wire  [DATA_W-1:0] s_axis_tdata,
    input  wire               s_axis_tlast,
    input  wire               s_axis_tvalid,
    output logic              s_axis_tready,

    output logic [DATA_W-1:0] m_axis_tdata,
    output logic              m_axis_tlast,
    output logic              m_axis_tvalid,
    input  wire               m_axis_tready,

    output logic [DATA_W-1:0] core_s_axis_tdata,
    output logic              core_s_axis_tlast,
    output logic              core_s_axis_tvalid,
    input  wire               core_s_axis_tready,

    input  wire  [DATA_W-1:0] core_m_axis_tdata,
    input  wire               core_m_axis_tlast,
    input  wire               core_m_axis_tvalid,
    output logic              core_m_axis_tready,

    input  wire                            bus_start,
    input  wire                            bus_write,
    input  wire  [nc_pkg::WORD_ADDR_W-1:0] bus_address,  // in words, from the scaler's base
    input  wire  [      nc_pkg::BUS_W-1:0] bus_wdata,
    output logic                           bus_done,
    output logic                           bus_error,
    output logic [      nc_pkg::BUS_W-1:0] bus_rdata
);

  generate
    if (DATA_W < 8 || DATA_W > nc_pkg::MAX_DATA_W || DATA_W % 8 != 0) begin : g_bad_data_w
      $fatal(1, "DATA_W must be 8 to 2048 in steps of 8");
    end
    if (CORE_BYTES < 1 || CORE_BYTES > nc_scaler_pkg::MAX_CORE_BYTES) begin : g_bad_core_bytes
      $fatal(1, "CORE_BYTES must be 1 to 65535");
    end
    if (WORDS < 4 || WORDS > nc_scaler_pkg::MAX_WORDS) begin : g_bad_words
      $fatal(1, "WORDS must be 4 to 131072");
    end
    if (SPAN_W != 16 && SPAN_W != 32) begin : g_bad_span_w
      $fatal(1, "SPAN_W must be 16 to 32 in steps of 16");
    end
    if (THERMOMETERS < 0 || THERMOMETERS > 1) begin : g_bad_thermometers
      $fatal(1, "THERMOMETERS must be 0 to 1");
    end
    if (SPIKES < 0 || SPIKES > 1) begin : g_bad_spikes
      $fatal(1, "SPIKES must be 0 to 1");
    end
  endgenerate

  localparam int RAW_W = nc_scaler_pkg::RAW_W;
  localparam int LEVEL_W = nc_scaler_pkg::LEVEL_W;
  localparam int STATUS_W = nc_pkg::STATUS_W;
  localparam int BEAT_BYTES = nc_pkg::max(DATA_W / 8, 1);
  localparam int MAX_LENGTH = 1 + nc_pkg::max(CORE_BYTES, 1) * (THERMOMETERS != 0 ? 8 : 1);
  localparam int LENGTH_W = nc_pkg::count_w(MAX_LENGTH);
  localparam int INDEX_W = nc_pkg::index_w(WORDS);
  localparam int IN_FLIGHT_W = 4;  // the buffers and the report hold at most ten frames

  // Settings

  logic hold, claimed, table_write, fits, labelled, fills;
  logic [nc_pkg::BUS_W-1:0] word;
  logic [2*LENGTH_W-1:0] lengths;
  logic [nc_scaler_pkg::TARGETS_W-1:0] targets;
  logic [LEVEL_W-1:0] top;
  logic [INDEX_W-1:0] last_word;
  logic [IN_FLIGHT_W-1:0] in_flight_q;
  nc_scaler_pkg::packing_t packing;

  wire busy = in_flight_q != '0;

  nc_scaler_regs #(
      .DATA_W      (DATA_W),
      .CORE_BYTES  (CORE_BYTES),
      .WORDS       (WORDS),
      .SPAN_W      (SPAN_W),
      .THERMOMETERS(THERMOMETERS),
      .SPIKES      (SPIKES),
      .MAX_LENGTH  (MAX_LENGTH),
      .INIT        (INIT)
  ) u_regs (
      .clk, .rst,
      .bus_start, .bus_write, .bus_address, .bus_wdata, .bus_done, .bus_error, .bus_rdata,
      .busy, .hold, .claimed, .table_write,
      .fits, .lengths, .targets, .labelled, .top, .fills, .last_word, .packing,
      .table_word(word)
  );

  // Frames in

  logic open_q;  // a new sample may start
  logic mid_sample_q;
  logic slice_ready, beat_valid, beat_ready, beat_last, in_valid, in_ready, in_last;
  logic [DATA_W-1:0] beat;
  logic [RAW_W-1:0] in_data;
  logic [STATUS_W-1:0] in_status;

  wire admit = open_q || mid_sample_q;
  wire sample_beat = s_axis_tvalid && s_axis_tready;
  wire result_beat = m_axis_tvalid && m_axis_tready;
  wire entered = sample_beat && !mid_sample_q;
  wire left = result_beat && m_axis_tlast;

  assign s_axis_tready = slice_ready && admit;

  always_ff @(posedge clk) begin
    open_q <= !hold && !claimed;
    if (sample_beat) mid_sample_q <= !s_axis_tlast;
    if (entered != left) in_flight_q <= in_flight_q + (entered ? IN_FLIGHT_W'(1) : '1);
    if (rst) {open_q, mid_sample_q, in_flight_q} <= '0;
  end

  nc_skid #(
      .WIDTH(DATA_W + 1)
  ) u_sample_slice (
      .clk, .rst,
      .in_valid (s_axis_tvalid && admit),
      .in_ready (slice_ready),
      .in_data  ({s_axis_tlast, s_axis_tdata}),
      .out_valid(beat_valid),
      .out_ready(beat_ready),
      .out_data ({beat_last, beat})
  );

  nc_frame_in #(
      .BEAT_BYTES(BEAT_BYTES),
      .WORD_BYTES(RAW_W / 8),
      .MAX_LENGTH(MAX_LENGTH),
      .LENGTHS   (2)
  ) u_frame_in (
      .clk, .rst,
      .length    (lengths),
      .in_valid  (beat_valid),
      .in_ready  (beat_ready),
      .in_data   (beat),
      .in_last   (beat_last),
      .out_valid (in_valid),
      .out_ready (in_ready),
      .out_data  (in_data),
      .out_last  (in_last),
      .out_status(in_status)
  );

  // Levels

  logic enable, may_start, header, ending, line_busy, level_valid, far;
  logic [nc_pkg::STATUS_ERRORS-1:0] errors;
  logic [RAW_W-1:0] raw;
  logic [LEVEL_W-1:0] level;
  nc_scaler_pkg::role_t role;

  nc_scaler_scan #(
      .WORDS(WORDS),
      .INIT (INIT)
  ) u_scan (
      .clk, .rst, .enable, .claimed, .table_write,
      .fits, .labelled, .targets, .last_word,
      .in_valid, .in_ready, .in_data, .in_last, .in_status,
      .word, .role, .raw, .line_busy, .may_start, .header, .ending, .errors,
      .table_address(bus_address[INDEX_W-1:0]),
      .table_wdata  (bus_wdata)
  );

  nc_scaler_line #(
      .SPAN_W(SPAN_W == 16 ? 16 : 32)
  ) u_line (
      .clk, .rst, .enable, .top, .fills, .word, .role, .raw, .level, .far,
      .busy (line_busy),
      .valid(level_valid)
  );

  // The core's samples

  logic item_valid, item_ready, packed_valid, packed_ready, packed_last;
  logic byte_valid, byte_ready, byte_last;
  logic [1:0] item;
  logic [LEVEL_W-1:0] value;
  logic [7:0] packed_data, byte_data;

  wire [1:0] next_item = level_valid ? nc_scaler_pkg::ITEM_LEVEL
      : !ending ? nc_scaler_pkg::ITEM_HEADER
      : errors == '0 ? nc_scaler_pkg::ITEM_END : nc_scaler_pkg::ITEM_BAD_END;

  nc_skid #(
      .WIDTH(2 + LEVEL_W)
  ) u_item_slice (
      .clk, .rst,
      .in_valid (level_valid || header || ending),
      .in_ready (enable),
      .in_data  ({next_item, level_valid ? level : in_data[LEVEL_W-1:0]}),
      .out_valid(item_valid),
      .out_ready(item_ready),
      .out_data ({item, value})
  );

  nc_scaler_pack #(
      .PAD_BYTES(CORE_BYTES + BEAT_BYTES)
  ) u_pack (
      .clk, .rst, .packing,
      .bits     (top[10:0]),
      .in_valid (item_valid),
      .in_ready (item_ready),
      .in_item  (item),
      .in_value (value),
      .out_valid(packed_valid),
      .out_ready(packed_ready),
      .out_data (packed_data),
      .out_last (packed_last)
  );

  nc_skid #(
      .WIDTH(9)
  ) u_byte_slice (
      .clk, .rst,
      .in_valid (packed_valid),
      .in_ready (packed_ready),
      .in_data  ({packed_last, packed_data}),
      .out_valid(byte_valid),
      .out_ready(byte_ready),
      .out_data ({byte_last, byte_data})
  );

  nc_gearbox #(
      .IN_BYTES (1),
      .OUT_BYTES(BEAT_BYTES)
  ) u_frame_out (
      .clk, .rst,
      .in_valid (byte_valid),
      .in_ready (byte_ready),
      .in_data  (byte_data),
      .in_last  (byte_last),
      .out_valid(core_s_axis_tvalid),
      .out_ready(core_s_axis_tready),
      .out_data (core_s_axis_tdata),
      .out_last (core_s_axis_tlast)
  );

  // Results

  logic [STATUS_W-1:0] result_byte;

  nc_scaler_report u_report (
      .clk, .rst, .far, .errors, .result_beat, .result_byte,
      .ended      (ending && enable),
      .room       (may_start),
      .result_last(m_axis_tlast),
      .core_byte  (core_m_axis_tdata[STATUS_W-1:0])
  );

  assign m_axis_tdata = ((core_m_axis_tdata >> STATUS_W) << STATUS_W) | DATA_W'(result_byte);
  assign m_axis_tlast = core_m_axis_tlast;
  assign m_axis_tvalid = core_m_axis_tvalid;
  assign core_m_axis_tready = m_axis_tready;

endmodule

`default_nettype wire
