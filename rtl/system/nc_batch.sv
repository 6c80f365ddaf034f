// SPDX-License-Identifier: Apache-2.0
// Framer for a DMA, which raises tlast once for a whole transfer. It cuts a transfer into samples
// by counting beats, and joins their results into one transfer. Latency 0, a beat a cycle each way.
//
// A transfer that ends inside a sample ends that sample too, so the core answers "short".
// Zeros pad a result to RESULT_BEATS, so that a bad one does not move those after it.
`default_nettype none

module nc_batch #(
    parameter int DATA_W = 32,
    parameter int SAMPLE_BEATS = 4,
    parameter int TRAINING_BEATS = 4,  // of a sample whose first bit is 0
    parameter int RESULT_BEATS = 1,    // a longer result passes whole
    parameter int QUEUE_W = 8          // 2^QUEUE_W samples may be inside; a core stops near 128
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
    output logic              core_m_axis_tready
);

  localparam int MAX_BEATS = 1 << 24;

  generate
    if (DATA_W < 8 || DATA_W > nc_pkg::MAX_DATA_W || DATA_W % 8 != 0) begin : g_bad_data_w
      $fatal(1, "DATA_W must be 8 to 2048 in steps of 8");
    end
    if (SAMPLE_BEATS < 1 || SAMPLE_BEATS > MAX_BEATS) begin : g_bad_sample_beats
      $fatal(1, "SAMPLE_BEATS must be 1 to 16777216");
    end
    if (TRAINING_BEATS < 1 || TRAINING_BEATS > MAX_BEATS) begin : g_bad_training_beats
      $fatal(1, "TRAINING_BEATS must be 1 to 16777216");
    end
    if (RESULT_BEATS < 1 || RESULT_BEATS > MAX_BEATS) begin : g_bad_result_beats
      $fatal(1, "RESULT_BEATS must be 1 to 16777216");
    end
    if (QUEUE_W < 1 || QUEUE_W > 12) begin : g_bad_queue_w
      $fatal(1, "QUEUE_W must be 1 to 12");
    end
  endgenerate

  localparam int SAMPLE_W = nc_pkg::count_w(nc_pkg::max(SAMPLE_BEATS, TRAINING_BEATS));
  localparam int RESULT_W = nc_pkg::count_w(RESULT_BEATS);
  localparam int IN_FLIGHT = nc_pkg::max(1 << QUEUE_W, 2);
  localparam int IN_FLIGHT_W = nc_pkg::count_w(IN_FLIGHT);

  // Samples

  logic mid_sample_q;
  logic [SAMPLE_W-1:0] sample_left_q;
  logic [IN_FLIGHT_W-1:0] in_flight_q;

  wire room = !in_flight_q[IN_FLIGHT_W-1];
  wire [SAMPLE_W-1:0] length = SAMPLE_W'(s_axis_tdata[0] ? SAMPLE_BEATS : TRAINING_BEATS);
  wire [SAMPLE_W-1:0] sample_left = mid_sample_q ? sample_left_q : length;  // with this beat
  wire sample_beat = s_axis_tvalid && s_axis_tready;
  wire entered = sample_beat && core_s_axis_tlast;

  assign core_s_axis_tdata  = s_axis_tdata;
  assign core_s_axis_tlast  = s_axis_tlast || sample_left == SAMPLE_W'(1);
  assign core_s_axis_tvalid = s_axis_tvalid && room;
  assign s_axis_tready      = core_s_axis_tready && room;

  // Results

  logic known, ends_transfer;  // of the oldest sample inside
  logic padding_q;
  logic [RESULT_W-1:0] result_left_q;  // with this beat; it stops at 1

  wire filled = result_left_q == RESULT_W'(1);
  wire ends_result = filled && (padding_q || core_m_axis_tlast);
  wire result_beat = m_axis_tvalid && m_axis_tready;
  wire left = result_beat && ends_result;

  assign m_axis_tdata       = padding_q ? '0 : core_m_axis_tdata;
  assign m_axis_tlast       = ends_result && ends_transfer;
  assign m_axis_tvalid      = known && (padding_q || core_m_axis_tvalid);
  assign core_m_axis_tready = known && !padding_q && m_axis_tready;

  nc_queue #(
      .WIDTH(1),
      .DEPTH(IN_FLIGHT)
  ) u_ends (
      .clk, .rst,
      .in_valid (entered),
      .in_data  (s_axis_tlast),
      .out_valid(known),
      .out_ready(left),
      .out_data (ends_transfer)
  );

  always_ff @(posedge clk) begin
    if (sample_beat) begin
      mid_sample_q  <= !core_s_axis_tlast;
      sample_left_q <= sample_left - 1'b1;
    end
    if (result_beat) begin
      padding_q <= !filled && (padding_q || core_m_axis_tlast);
      if (ends_result) result_left_q <= RESULT_W'(RESULT_BEATS);
      else if (!filled) result_left_q <= result_left_q - 1'b1;
    end
    if (entered != left) in_flight_q <= in_flight_q + (entered ? IN_FLIGHT_W'(1) : '1);

    if (rst) begin
      mid_sample_q  <= 1'b0;
      padding_q     <= 1'b0;
      result_left_q <= RESULT_W'(RESULT_BEATS);
      in_flight_q   <= '0;
    end
  end

endmodule

`default_nettype wire
