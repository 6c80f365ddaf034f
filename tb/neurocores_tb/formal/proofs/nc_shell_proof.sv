// SPDX-License-Identifier: Apache-2.0
// nc_shell, between any master and any core. ASPECT chooses the rules, as they prove faster apart.
`default_nettype none

module nc_shell_proof #(
    parameter     ASPECT     = "bus",  // or "samples", "results" or "counters"
    parameter int DATA_W     = 16,
    parameter int COUNTER_W  = 32,
    parameter int WORD_BYTES = 2,
    parameter int MAX_LENGTH = 2,
    parameter int SIZES      = 2,
    parameter int OUT_BYTES  = 2
) (
    input wire clk, rst, s_axis_tvalid, s_axis_tlast, m_axis_tready, bus_done, bus_error,
    input wire s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready,
    input wire [DATA_W-1:0] s_axis_tdata,
    input wire [23:0] s_axil_awaddr, s_axil_araddr,
    input wire [31:0] s_axil_wdata, bus_rdata,
    input wire [3:0] s_axil_wstrb
);

  localparam int SHELL_WORDS = 64;
  localparam int ENGINE_SAMPLES = 8;  // the shell's default
  localparam int BEFORE_ENGINE = 4, AFTER_ENGINE = 3;  // the most frames in the shell itself

  wire s_axis_tready, m_axis_tvalid, m_axis_tlast, bus_start, bus_write;
  wire s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  wire [DATA_W-1:0] m_axis_tdata;
  wire [1:0] s_axil_bresp, s_axil_rresp;
  wire [21:0] bus_address;
  wire [31:0] s_axil_rdata, bus_wdata;

  initial assume (rst);

  (* anyseq *) logic core_ready, in_ready, out_valid, out_last;
  (* anyseq *) logic [8*OUT_BYTES-1:0] out_data;
  (* anyseq *) logic [$clog2(MAX_LENGTH + 1) - 1:0] length;
  wire in_valid, in_last, out_ready;
  wire [8*WORD_BYTES-1:0] in_data;
  wire [7:0] in_status;

  if (ASPECT == "samples") begin : g_samples
    nc_framing_rules #(
        .BEAT_BYTES(DATA_W / 8), .WORD_BYTES(WORD_BYTES), .MAX_LENGTH(MAX_LENGTH), .SLICES(1)
    ) u_rules (
        .clk, .rst, .length, .in_gated(1'b1), .out_status(in_status),
        .in_valid(s_axis_tvalid), .in_ready(s_axis_tready),
        .in_data(s_axis_tdata), .in_last(s_axis_tlast),
        .out_valid(in_valid), .out_ready(in_ready), .out_data(in_data), .out_last(in_last)
    );
  end

  if (ASPECT == "results") begin : g_results
    nc_recut_rules #(.IN_BYTES(OUT_BYTES), .OUT_BYTES(DATA_W / 8), .SLICES(1)) u_rules (
        .clk, .rst,
        .in_valid(out_valid), .in_ready(out_ready), .in_data(out_data), .in_last(out_last),
        .out_valid(m_axis_tvalid), .out_ready(m_axis_tready),
        .out_data(m_axis_tdata), .out_last(m_axis_tlast)
    );
  end

  nc_shell u_block (.*);

  // No simulation reaches the upper bits of these.
  if (ASPECT == "counters") begin : g_counters
    wire [COUNTER_W-1:0] results, bad_results, busy_cycles;  // joined to the block's own
    wire [3:0] in_flight;  // likewise; the aspect "bus" proves it right
    logic [COUNTER_W-1:0] results_q, bad_results_q, busy_cycles_q;
    logic mid_result_q;

    wire beat = m_axis_tvalid && m_axis_tready;
    wire first = beat && !mid_result_q;

    always_ff @(posedge clk) begin
      if (beat) mid_result_q <= !m_axis_tlast;
      results_q     <= results_q + first;
      bad_results_q <= bad_results_q + (first && m_axis_tdata[2:0] != 0);
      busy_cycles_q <= busy_cycles_q + (in_flight != 0);
      if (rst) {mid_result_q, results_q, bad_results_q, busy_cycles_q} <= '0;
    end

    always_comb begin
      if (!rst) begin
        results_are_counted : assert (results == results_q);
        bad_results_are_counted : assert (bad_results == bad_results_q);
        busy_cycles_are_counted : assert (busy_cycles == busy_cycles_q);
        each_counts : cover (bad_results != 0 && results > bad_results && busy_cycles != 0);
      end
    end
  end

  if (ASPECT == "bus") begin : g_bus
    logic [4:0] in_flight_q;  // samples that have started, and whose results are not fully sent
    logic [2:0] before_q, after_q;  // those of them that are not in the engine
    wire [3:0] counted;  // joined to the block's own count
    logic mid_sample_q, accessing;

    wire beat = s_axis_tvalid && s_axis_tready;
    wire entered = beat && !mid_sample_q;
    wire left = m_axis_tvalid && m_axis_tready && m_axis_tlast;
    wire read_fails = s_axil_rvalid && s_axil_rresp != 0;
    wire busy = in_flight_q != 0;

    always_ff @(posedge clk) begin
      in_flight_q <= in_flight_q + entered - left;
      before_q <= before_q + entered - (in_valid && in_ready && in_last);
      after_q <= after_q + (out_valid && out_ready && out_last) - left;
      if (beat) mid_sample_q <= !s_axis_tlast;
      if (rst) {in_flight_q, before_q, after_q, mid_sample_q} <= '0;
    end

    nc_axil_rules #(.OWN_WORDS(SHELL_WORDS), .PATIENCE(12)) u_rules (
        .start(bus_start), .write(bus_write), .address(bus_address), .wdata(bus_wdata),
        .done(bus_done), .error(bus_error), .rdata(bus_rdata), .*
    );

    always_comb begin
      if (!rst) begin
        assume (!left || busy);  // the core gives no result without a sample
        assume (in_flight_q <= BEFORE_ENGINE + ENGINE_SAMPLES + AFTER_ENGINE);
        access_meets_no_sample : assert (!(accessing && (busy || entered)));
        count_is_right : assert (counted == in_flight_q);
        few_before_engine : assert (before_q <= BEFORE_ENGINE);
        few_after_engine : assert (after_q <= AFTER_ENGINE);
        refused_while_busy : cover (busy && read_fails && bus_address >= SHELL_WORDS);
        result_leaves : cover (left);
      end
    end
  end

endmodule

`default_nettype wire
