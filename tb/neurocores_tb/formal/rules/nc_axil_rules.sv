// SPDX-License-Identifier: Apache-2.0
// An AXI4-Lite slave that takes one access at a time and hands it on to a core.
// It assumes that the master keeps the handshake, and that the core is done once for each start.
`default_nettype none

module nc_axil_rules #(
    parameter int OWN_WORDS = 0,  // the lowest addresses, which the slave answers itself
    parameter int PATIENCE  = 8   // cycles that a request may wait, less those of master and core
) (
    input wire clk,
    input wire rst,

    input wire [23:0] s_axil_awaddr, s_axil_araddr,
    input wire [31:0] s_axil_wdata, s_axil_rdata,
    input wire [ 3:0] s_axil_wstrb,
    input wire [ 1:0] s_axil_bresp, s_axil_rresp,
    input wire s_axil_awvalid, s_axil_wvalid, s_axil_bvalid, s_axil_arvalid, s_axil_rvalid,
    input wire s_axil_awready, s_axil_wready, s_axil_bready, s_axil_arready, s_axil_rready,

    input  wire        busy,       // the slave may refuse an access that meets this
    input  wire        start, write, done, error,
    input  wire [21:0] address,
    input  wire [31:0] wdata, rdata,
    output wire        accessing   // from start to done
);

  localparam logic [1:0] OKAY = 2'b00, SLVERR = 2'b10;

  wire [35:0] w_data = {s_axil_wstrb, s_axil_wdata};
  wire [33:0] r_data = {s_axil_rresp, s_axil_rdata};

  // The five channels: width, whether the master sends, and then valid, ready and data.

  nc_handshake_rules #(24, 1) u_aw (clk, rst, s_axil_awvalid, s_axil_awready, s_axil_awaddr);
  nc_handshake_rules #(36, 1) u_w (clk, rst, s_axil_wvalid, s_axil_wready, w_data);
  nc_handshake_rules #(24, 1) u_ar (clk, rst, s_axil_arvalid, s_axil_arready, s_axil_araddr);
  nc_handshake_rules #(2, 0) u_b (clk, rst, s_axil_bvalid, s_axil_bready, s_axil_bresp);
  nc_handshake_rules #(34, 0) u_r (clk, rst, s_axil_rvalid, s_axil_rready, r_data);

  wire aw = s_axil_awvalid && s_axil_awready;
  wire w = s_axil_wvalid && s_axil_wready;
  wire b = s_axil_bvalid && s_axil_bready;
  wire ar = s_axil_arvalid && s_axil_arready;
  wire r = s_axil_rvalid && s_axil_rready;

  // A response follows its request, once.

  logic writing_q, reading_q;  // a request has been taken, and its response has not

  wire serving = writing_q || reading_q;

  always_ff @(posedge clk) begin
    writing_q <= !rst && (aw || (writing_q && !b));
    reading_q <= !rst && (ar || (reading_q && !r));
  end

  always_comb begin
    if (!rst) begin
      address_with_data : assert (aw == w);
      one_at_a_time : assert (!(aw && ar) && !((aw || ar) && serving));
      write_was_asked : assert (!s_axil_bvalid || writing_q);
      read_was_asked : assert (!s_axil_rvalid || reading_q);
    end
  end

  // Every request is answered, and neither kind starves the other.

  logic [$clog2(PATIENCE + 2) - 1:0] write_wait_q, read_wait_q;

  wire write_waits = writing_q || (s_axil_awvalid && s_axil_wvalid);
  wire read_waits = reading_q || s_axil_arvalid;
  wire excused = (accessing && !done) || (s_axil_bvalid && !b) || (s_axil_rvalid && !r);

  always_ff @(posedge clk) begin
    if (rst || b) write_wait_q <= '0;
    else if (write_waits && !excused) write_wait_q <= write_wait_q + 1'b1;
    if (rst || r) read_wait_q <= '0;
    else if (read_waits && !excused) read_wait_q <= read_wait_q + 1'b1;
  end

  always_comb begin
    if (!rst) begin
      write_is_answered : assert (write_wait_q <= PATIENCE);
      read_is_answered : assert (read_wait_q <= PATIENCE);
    end
  end

  // The core sees the request, once, and the master sees the core's answer.

  logic [21:0] address_q;
  logic [31:0] wdata_q, rdata_q;
  logic partial_q, started_q, done_q, error_q, met_busy_q;

  wire own = address_q < OWN_WORDS;
  wire answering = s_axil_bvalid || s_axil_rvalid;
  wire [1:0] response = s_axil_bvalid ? s_axil_bresp : s_axil_rresp;

  assign accessing = start || (started_q && !done_q);

  always_ff @(posedge clk) begin
    if (start) started_q <= 1'b1;
    if (busy) met_busy_q <= 1'b1;
    if (done) {done_q, error_q, rdata_q} <= {1'b1, error, error ? 32'b0 : rdata};
    if (aw || ar) begin
      address_q <= aw ? s_axil_awaddr[23:2] : s_axil_araddr[23:2];
      partial_q <= aw && s_axil_wstrb != '1;
    end
    if (aw) wdata_q <= s_axil_wdata;
    if (rst || aw || ar) {started_q, done_q, met_busy_q} <= '0;
  end

  always_comb begin
    if (!rst) begin
      assume (!done || accessing);
      if (start) starts_once : assert (serving && !started_q && !partial_q && !own);
      if (accessing) begin
        core_sees_address : assert (write == writing_q && address == address_q);
        core_sees_data : assert (!write || wdata == wdata_q);
      end
      if (answering) begin
        legal_response : assert (response == OKAY || response == SLVERR);
        if (started_q) begin
          cores_response : assert (done_q && (response == SLVERR) == error_q);
          cores_data : assert (!s_axil_rvalid || s_axil_rdata == rdata_q);
        end else if (partial_q || !own) begin
          refused_for_a_reason : assert (response == SLVERR && (partial_q || met_busy_q));
        end
      end

      written : cover (b && started_q && response == OKAY);
      read : cover (r && started_q && s_axil_rdata != 0);
      part_of_a_word : cover (b && partial_q);
      both_wait : cover (s_axil_bvalid && !b && s_axil_arvalid);
    end
  end

endmodule

`default_nettype wire
