// SPDX-License-Identifier: Apache-2.0
// The mean of the last 2**LOG_TAPS unsigned samples, rounded down. Before the first they are zero.
// Plain Verilog-2005, with an asynchronous reset. Latency 1, a sample a cycle.

module moving_average #(
    parameter WIDTH    = 8,
    parameter LOG_TAPS = 2
) (
    input  wire             clock,
    input  wire             reset_n,
    input  wire             valid_i,
    output wire             ready_o,
    input  wire [WIDTH-1:0] sample_i,
    output reg              valid_o,
    input  wire             ready_i,
    output wire [WIDTH-1:0] mean_o
);

  localparam HISTORY_W = WIDTH << LOG_TAPS;

  reg  [     HISTORY_W-1:0] history;  // the newest sample is at the bottom
  reg  [WIDTH+LOG_TAPS-1:0] total;
  wire [         WIDTH-1:0] oldest = history[HISTORY_W-1-:WIDTH];

  assign ready_o = !valid_o || ready_i;
  assign mean_o  = total[LOG_TAPS+:WIDTH];

  always @(posedge clock or negedge reset_n)
    if (!reset_n) begin
      valid_o <= 1'b0;
      history <= {HISTORY_W{1'b0}};
      total   <= {(WIDTH + LOG_TAPS) {1'b0}};
    end else if (ready_o) begin
      valid_o <= valid_i;
      if (valid_i) begin
        history <= {history[HISTORY_W-WIDTH-1:0], sample_i};
        total   <= total + {{LOG_TAPS{1'b0}}, sample_i} - {{LOG_TAPS{1'b0}}, oldest};
      end
    end

endmodule
