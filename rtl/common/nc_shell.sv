// SPDX-License-Identifier: Apache-2.0
// The ports and registers that every core has. It converts samples to words and results to beats,
// and leaves no combinational path from an input to an output.
//
// The core is busy from the first beat of a sample to the last beat of its result. The shell
// keeps samples and the core's own addresses apart: an access to a busy core is refused with
// SLVERR, and no sample starts during an access. So a core's memories need no arbiter.
`default_nettype none

module nc_shell #(
    parameter int DATA_W = 16,
    parameter int COUNTER_W = nc_pkg::BUS_W,
    parameter int WORD_BYTES = 2,                         // of a word that the engine takes
    parameter int MAX_LENGTH = 16,                        // of a sample, in those words
    parameter int LENGTHS = 1,                            // see nc_frame_in
    parameter int OUT_BYTES = 2,                          // of a word of the engine's results
    parameter int ENGINE_SAMPLES = 8,                     // the most that the engine holds at once
    parameter int SIZES = 1,
    parameter logic [nc_pkg::BUS_W-1:0] ID = '0,          // four ASCII letters
    parameter logic [SIZES*nc_pkg::BUS_W-1:0] BUILT = '0  // the core's parameters, first highest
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
    input  wire                        s_axil_rready,

    input wire core_ready,  // low: start no sample yet

    // Samples, as nc_frame_in gives them.
    input  wire  [LENGTHS*nc_pkg::count_w(MAX_LENGTH)-1:0] length,
    output logic                                   in_valid,
    input  wire                                    in_ready,
    output logic [               8*WORD_BYTES-1:0] in_data,
    output logic                                   in_last,
    output logic [           nc_pkg::STATUS_W-1:0] in_status,

    input  wire                    out_valid,
    output logic                   out_ready,
    input  wire  [8*OUT_BYTES-1:0] out_data,
    input  wire                    out_last,

    // Accesses to the core's own addresses, as nc_axil_slave gives them.
    output logic                           bus_start,
    output logic                           bus_write,
    output logic [nc_pkg::WORD_ADDR_W-1:0] bus_address,
    output logic [      nc_pkg::BUS_W-1:0] bus_wdata,
    input  wire                            bus_done,
    input  wire                            bus_error,
    input  wire  [      nc_pkg::BUS_W-1:0] bus_rdata
);

  // A frame in each register of the two slices and of nc_frame_in, and one in each gearbox.
  localparam int MAX_IN_FLIGHT = ENGINE_SAMPLES + 7;
  localparam int IN_FLIGHT_W = nc_pkg::count_w(MAX_IN_FLIGHT);

  generate
  if (DATA_W < 8 || DATA_W > nc_pkg::MAX_DATA_W || DATA_W % 8 != 0) begin : g_bad_data_w
    $fatal(1, "DATA_W must be 8 to 2048 in steps of 8");
  end
  if (COUNTER_W < 4 || COUNTER_W > nc_pkg::BUS_W) begin : g_bad_count_w
    $fatal(1, "COUNTER_W must be 4 to 32");
  end
  endgenerate

  // Streams

  logic sample_valid, sample_ready, sample_last, result_valid, result_ready, result_last;
  logic [DATA_W-1:0] sample_data, result_data;
  logic slice_ready;
  logic open_q;  // a new sample may start
  logic mid_sample_q, mid_result_q;
  logic [IN_FLIGHT_W-1:0] in_flight_q;

  wire admit = open_q || mid_sample_q;
  wire sample_beat = s_axis_tvalid && s_axis_tready;
  wire result_beat = m_axis_tvalid && m_axis_tready;
  wire entered = sample_beat && !mid_sample_q;
  wire left = result_beat && m_axis_tlast;
  wire busy = in_flight_q != '0;

  assign s_axis_tready = slice_ready && admit;

  nc_skid #(
      .WIDTH(DATA_W + 1)
  ) u_sample_slice (
      .clk, .rst,
      .in_valid (s_axis_tvalid && admit),
      .in_ready (slice_ready),
      .in_data  ({s_axis_tlast, s_axis_tdata}),
      .out_valid(sample_valid),
      .out_ready(sample_ready),
      .out_data ({sample_last, sample_data})
  );

  nc_frame_in #(
      .BEAT_BYTES(DATA_W / 8),
      .WORD_BYTES(WORD_BYTES),
      .MAX_LENGTH(MAX_LENGTH),
      .LENGTHS   (LENGTHS)
  ) u_frame_in (
      .clk, .rst, .length,
      .in_valid  (sample_valid),
      .in_ready  (sample_ready),
      .in_data   (sample_data),
      .in_last   (sample_last),
      .out_valid (in_valid),
      .out_ready (in_ready),
      .out_data  (in_data),
      .out_last  (in_last),
      .out_status(in_status)
  );

  nc_gearbox #(
      .IN_BYTES (OUT_BYTES),
      .OUT_BYTES(DATA_W / 8)
  ) u_frame_out (
      .clk, .rst,
      .in_valid (out_valid),
      .in_ready (out_ready),
      .in_data  (out_data),
      .in_last  (out_last),
      .out_valid(result_valid),
      .out_ready(result_ready),
      .out_data (result_data),
      .out_last (result_last)
  );

  nc_skid #(
      .WIDTH(DATA_W + 1)
  ) u_result_slice (
      .clk, .rst,
      .in_valid (result_valid),
      .in_ready (result_ready),
      .in_data  ({result_last, result_data}),
      .out_valid(m_axis_tvalid),
      .out_ready(m_axis_tready),
      .out_data ({m_axis_tlast, m_axis_tdata})
  );

  // Bus

  logic active, start, hold;
  logic regs_done, regs_error;
  logic [nc_pkg::BUS_W-1:0] regs_rdata;
  logic claim_q;  // an access to the core, a cycle late: by now `busy` can no longer rise
  logic refused_q;

  wire for_core = (bus_address >> nc_pkg::SHELL_ADDR_W) !=  '0;

  nc_axil_slave u_slave (
      .clk, .rst, .active, .start,
      .write  (bus_write),
      .address(bus_address),
      .wdata  (bus_wdata),
      .done   (regs_done || bus_done || refused_q),
      .error  (regs_done ? regs_error : refused_q || bus_error),
      .rdata  (regs_done ? regs_rdata : bus_rdata),
      .*  // the AXI ports
  );

  nc_shell_regs #(
      .COUNTER_W(COUNTER_W),
      .ID       (ID),
      .SIZES    (SIZES),
      .BUILT    (BUILT)
  ) u_regs (
      .clk, .rst,
      .start        (start && !for_core),
      .write        (bus_write),
      .address      (bus_address[nc_pkg::SHELL_ADDR_W-1:0]),
      .wdata        (bus_wdata),
      .done         (regs_done),
      .error        (regs_error),
      .rdata        (regs_rdata),
      .hold, .busy,
      .refused      (refused_q),
      .result       (result_beat && !mid_result_q),
      .result_errors(m_axis_tdata[nc_pkg::STATUS_ERRORS-1:0])
  );

  always_ff @(posedge clk) begin
    open_q <= core_ready && !hold && !(active && for_core);
    if (sample_beat) mid_sample_q <= !s_axis_tlast;
    if (result_beat) mid_result_q <= !m_axis_tlast;
    if (entered != left) in_flight_q <= in_flight_q + (entered ? IN_FLIGHT_W'(1) : '1);

    claim_q   <= start && for_core;
    bus_start <= claim_q && !busy;
    refused_q <= claim_q && busy;

    if (rst) begin
      open_q       <= 1'b0;
      mid_sample_q <= 1'b0;
      mid_result_q <= 1'b0;
      in_flight_q  <= '0;
      claim_q      <= 1'b0;
      bus_start    <= 1'b0;
      refused_q    <= 1'b0;
    end
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && left)
      assert (busy)
      else $error("a result with no sample inside");
    if (!rst && entered && !left)
      assert (in_flight_q != IN_FLIGHT_W'(MAX_IN_FLIGHT))
      else $error("the engine holds more than ENGINE_SAMPLES");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
