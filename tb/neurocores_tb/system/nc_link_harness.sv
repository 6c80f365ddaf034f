// SPDX-License-Identifier: Apache-2.0
// nc_link between a host's UART and a stand-in core, for the kit. A frame is what the host puts on
// the line, and its result is the bytes of one reply. The host then waits for that reply.
//
// The stand-in's bus has one word, which every write changes, and its stream adds a running count
// to each byte. So anything that the link does twice, or not at all, shows in later replies.
`default_nettype none

module nc_link_harness #(
    parameter int DIVISOR   = 4,
    parameter int CLOCK_KHZ = 12000
) (
    input wire clk,
    input wire rst,

    input  wire  [9:0] host_bits,    // the start bit is the lowest
    input  wire        host_glitch,  // the line is low in the first cycle
    input  wire        host_last,
    input  wire        host_valid,
    output logic       host_ready,

    output logic [9:0] reply_bits,
    output logic       reply_last,
    output logic       reply_valid,
    input  wire        reply_ready
);

  localparam int TIMER_W = nc_pkg::index_w(DIVISOR);
  localparam logic [TIMER_W-1:0] LAST_CYCLE = TIMER_W'(DIVISOR - 1);
  localparam int QUEUE_DEPTH = 2048;

  logic rx, tx, core_rst;
  logic [7:0] core_s_axis_tdata, core_m_axis_tdata;
  logic core_s_axis_tlast, core_s_axis_tvalid, core_s_axis_tready;
  logic core_m_axis_tlast, core_m_axis_tvalid, core_m_axis_tready;
  logic [nc_pkg::ADDR_W-1:0] awaddr, araddr;
  logic [nc_pkg::BUS_W-1:0] wdata, rdata;
  logic [nc_pkg::BUS_W/8-1:0] wstrb;
  logic [1:0] bresp, rresp;
  logic awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready;

  nc_link #(
      .DIVISOR  (DIVISOR),
      .CLOCK_KHZ(CLOCK_KHZ)
  ) u_link (
      .m_axil_awaddr(awaddr), .m_axil_awvalid(awvalid), .m_axil_awready(awready),
      .m_axil_wdata(wdata), .m_axil_wstrb(wstrb), .m_axil_wvalid(wvalid), .m_axil_wready(wready),
      .m_axil_bresp(bresp), .m_axil_bvalid(bvalid), .m_axil_bready(bready),
      .m_axil_araddr(araddr), .m_axil_arvalid(arvalid), .m_axil_arready(arready),
      .m_axil_rdata(rdata), .m_axil_rresp(rresp), .m_axil_rvalid(rvalid), .m_axil_rready(rready),
      .*
  );

  // The host

  logic [9:0] out_q, in_q;
  logic [3:0] out_left_q, in_left_q;
  logic [TIMER_W-1:0] out_timer_q, in_timer_q;
  logic glitch_q, waiting_q, sent_q, heard_q, inside_q, queued, unsent;
  logic [11:0] next;

  wire bit_ends = out_timer_q == LAST_CYCLE;
  wire line_free = out_left_q == '0 || (out_left_q == 4'd1 && bit_ends);
  wire heard_end = in_q[8:1] == nc_link_pkg::END;

  assign rx = out_q[0] && !glitch_q;
  assign host_ready = !waiting_q;
  assign reply_valid = queued && sent_q;

  nc_queue #(
      .WIDTH(12),
      .DEPTH(QUEUE_DEPTH)
  ) u_unsent (
      .clk, .rst,
      .in_valid (host_valid && host_ready),
      .in_data  ({host_bits, host_glitch, host_last}),
      .out_valid(unsent),
      .out_ready(line_free),
      .out_data (next)
  );

  nc_queue #(
      .WIDTH(11),
      .DEPTH(QUEUE_DEPTH)
  ) u_heard (
      .clk, .rst,
      .in_valid (heard_q),
      .in_data  ({heard_end && inside_q, in_q}),
      .out_valid(queued),
      .out_ready(reply_ready && sent_q),
      .out_data ({reply_last, reply_bits})
  );

  always_ff @(posedge clk) begin
    glitch_q <= 1'b0;
    out_timer_q <= bit_ends ? '0 : out_timer_q + 1'b1;
    if (bit_ends && out_left_q != '0) {out_q, out_left_q} <= {1'b1, out_q[9:1], out_left_q - 1'b1};
    if (host_valid && host_ready) waiting_q <= host_last;
    if (unsent && line_free) begin
      {out_q, glitch_q, sent_q} <= next;
      {out_left_q, out_timer_q} <= {4'd10, TIMER_W'(0)};
    end
    if (reply_valid && reply_ready && reply_last) {waiting_q, sent_q} <= '0;

    // Each bit is sampled in its last cycle, so that one which is a cycle short shows.
    heard_q <= in_left_q == 4'd1 && in_timer_q == LAST_CYCLE;
    in_timer_q <= in_timer_q == LAST_CYCLE ? '0 : in_timer_q + 1'b1;
    if (in_left_q == '0) {in_left_q, in_timer_q} <= {tx ? 4'd0 : 4'd10, TIMER_W'(1)};
    else if (in_timer_q == LAST_CYCLE) {in_q, in_left_q} <= {tx, in_q[9:1], in_left_q - 1'b1};
    if (heard_q && heard_end) inside_q <= !inside_q;

    if (rst) begin
      out_q <= '1;
      {out_left_q, out_timer_q, in_left_q, glitch_q, waiting_q, sent_q, heard_q, inside_q} <= '0;
    end
  end

  // The stand-in core

  logic start, write, done_q, echoes;
  logic [nc_pkg::WORD_ADDR_W-1:0] address;
  logic [nc_pkg::BUS_W-1:0] written, word_q;
  logic [7:0] count_q;
  logic [6:0] noise_q;

  wire refuses = &address[7:0];

  assign core_s_axis_tready = noise_q[0];
  assign core_m_axis_tvalid = echoes && noise_q[3];

  /* verilator lint_off PINCONNECTEMPTY */
  nc_axil_slave u_slave (
      .clk, .start, .write, .address,
      .rst(core_rst), .active(), .wdata(written), .done(done_q), .error(refuses),
      .rdata(word_q ^ nc_pkg::BUS_W'(address)),
      .s_axil_awaddr(awaddr), .s_axil_awvalid(awvalid), .s_axil_awready(awready),
      .s_axil_wdata(wdata), .s_axil_wstrb(wstrb), .s_axil_wvalid(wvalid), .s_axil_wready(wready),
      .s_axil_bresp(bresp), .s_axil_bvalid(bvalid), .s_axil_bready(bready),
      .s_axil_araddr(araddr), .s_axil_arvalid(arvalid), .s_axil_arready(arready),
      .s_axil_rdata(rdata), .s_axil_rresp(rresp), .s_axil_rvalid(rvalid), .s_axil_rready(rready)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  nc_queue #(
      .WIDTH(9),
      .DEPTH(QUEUE_DEPTH)
  ) u_echo (
      .clk,
      .rst      (core_rst),
      .in_valid (core_s_axis_tvalid && core_s_axis_tready),
      .in_data  ({core_s_axis_tlast, core_s_axis_tdata + count_q}),
      .out_valid(echoes),
      .out_ready(core_m_axis_tready && noise_q[3]),
      .out_data ({core_m_axis_tlast, core_m_axis_tdata})
  );

  always_ff @(posedge clk) begin
    noise_q <= {noise_q[5:0], noise_q[6] ~^ noise_q[5]};
    done_q  <= start;
    if (start && write && !refuses) begin
      word_q <= {word_q[30:0], word_q[31]} + written + nc_pkg::BUS_W'(address);
    end
    if (core_s_axis_tvalid && core_s_axis_tready) count_q <= count_q + 1'b1;
    if (core_rst) {noise_q, done_q, word_q, count_q} <= '0;
  end

endmodule

`default_nettype wire
