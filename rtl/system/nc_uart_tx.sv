// SPDX-License-Identifier: Apache-2.0
// UART transmitter: 8 data bits, no parity, one stop bit. A byte takes 10 * DIVISOR + 1 cycles.
`default_nettype none

module nc_uart_tx #(
    parameter int DIVISOR = 12  // cycles of one bit
) (
    input  wire        clk,
    input  wire        rst,
    input  wire        in_valid,
    output logic       in_ready,
    input  wire  [7:0] in_data,
    output logic       tx
);

  localparam int TIMER_W = nc_pkg::index_w(DIVISOR);

  generate
    if (DIVISOR < 4) begin : g_bad_divisor
      $fatal(1, "nc_uart_tx: DIVISOR must be at least 4");
    end
  endgenerate

  logic [8:0] low_q;  // the bits inverted, so that the line is idle in an FPGA that starts at zero
  logic [3:0] bits_q;  // still to send
  logic [TIMER_W-1:0] timer_q;

  assign in_ready = bits_q == '0;
  assign tx = !low_q[0];

  always_ff @(posedge clk) begin
    timer_q <= in_ready || timer_q == '0 ? TIMER_W'(DIVISOR - 1) : timer_q - 1'b1;

    if (in_valid && in_ready) begin
      low_q  <= {~in_data, 1'b1};
      bits_q <= 4'd10;
    end else if (!in_ready && timer_q == '0) begin
      low_q  <= low_q >> 1;
      bits_q <= bits_q - 1'b1;
    end

    if (rst) {low_q, bits_q} <= '0;
  end

endmodule

`default_nettype wire
