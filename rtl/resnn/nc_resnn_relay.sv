// Turns a layer's spike counts into the next layer's input times: origin + slope * min(count, cap),
// or silence for a count of zero. Latency 5 from `start`, a neuron a cycle.
`default_nettype none

module nc_resnn_relay #(
    parameter int NEURONS = 12,

    localparam int NEURON_W = nc_pkg::index_w(NEURONS),
    localparam int TIME_W   = nc_resnn_pkg::TIME_W,
    localparam int STEP_W   = nc_resnn_pkg::STEP_W
) (
    input wire clk,
    input wire rst,

    input wire                       start,
    input wire        [NEURON_W-1:0] first_neuron,
    input wire        [NEURON_W-1:0] last_neuron,
    input wire        [  TIME_W-1:0] origin,        // ms, UQ8.8
    input wire signed [  TIME_W-1:0] slope,         // ms a spike, Q8.8
    input wire        [  STEP_W-1:0] cap,

    output logic [NEURON_W-1:0] neuron,
    input  wire  [  STEP_W-1:0] count,   // of that neuron, a cycle later

    output logic              out_valid,
    output logic [TIME_W-1:0] out_time,
    output logic              out_last
);

  localparam int SUM_W = TIME_W + STEP_W + 2;
  localparam logic [TIME_W-1:0] LATEST = nc_resnn_pkg::SILENT - 1'b1;

  logic reading_q;
  logic [STEP_W-1:0] capped_q;
  logic signed [SUM_W-1:0] offset_q;
  logic capped_silent_q, offset_silent_q;

  wire at_last = reading_q && neuron == last_neuron;
  wire signed [SUM_W-1:0] sum = offset_q + $signed(SUM_W'(origin));

  always_ff @(posedge clk) begin
    if (start) neuron <= first_neuron;
    else if (reading_q) neuron <= neuron + 1'b1;
    reading_q <= !rst && (start || (reading_q && !at_last));

    capped_q <= count < cap ? count : cap;
    capped_silent_q <= count == '0;

    offset_q <= slope * $signed({1'b0, capped_q});
    offset_silent_q <= capped_silent_q;

    if (offset_silent_q) out_time <= nc_resnn_pkg::SILENT;
    else if (sum < 0) out_time <= '0;
    else out_time <= sum > $signed(SUM_W'(LATEST)) ? LATEST : sum[TIME_W-1:0];
  end

  nc_delay #(
      .WIDTH (2),
      .CYCLES(4)   // through count, capped, offset and out
  ) u_valid (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    ({reading_q, at_last}),
      .out   ({out_valid, out_last})
  );

endmodule

`default_nettype wire
