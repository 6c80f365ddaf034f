// SPDX-License-Identifier: Apache-2.0
// UART receiver: 8 data bits, no parity, one stop bit. It samples each bit near its middle, and
// drops a byte whose stop bit is low.
`default_nettype none

module nc_uart_rx #(
    parameter int DIVISOR = 12  // cycles of one bit
) (
    input  wire        clk,
    input  wire        rst,
    input  wire        rx,         // asynchronous
    output logic       out_valid,  // for one cycle
    output logic [7:0] out_data
);

  localparam int TIMER_W = nc_pkg::index_w(DIVISOR);
  localparam logic [3:0] START_BIT = 4'd10, STOP_BIT = 4'd1;

  generate
    if (DIVISOR < 4) begin : g_bad_divisor
      $fatal(1, "nc_uart_rx: DIVISOR must be at least 4");
    end
  endgenerate

  logic metastable_q, line_q, before_q;
  logic [3:0] bits_q;  // still to sample
  logic [TIMER_W-1:0] timer_q;

  always_ff @(posedge clk) begin
    {before_q, line_q, metastable_q} <= {line_q, metastable_q, rx};
    out_valid <= 1'b0;

    if (bits_q == '0) begin
      timer_q <= TIMER_W'((DIVISOR - 1) / 2 - 1);
      if (before_q && !line_q) bits_q <= START_BIT;  // a line that stays low starts no more bytes
    end else if (timer_q != '0) begin
      timer_q <= timer_q - 1'b1;
    end else begin
      timer_q <= TIMER_W'(DIVISOR - 1);
      bits_q  <= bits_q == START_BIT && line_q ? '0 : bits_q - 1'b1;  // a glitch starts no byte
      if (bits_q == STOP_BIT) out_valid <= line_q;
      else out_data <= {line_q, out_data[7:1]};
    end

    if (rst) begin
      {before_q, line_q, metastable_q} <= '1;
      bits_q <= '0;
      out_valid <= 1'b0;
    end
  end

endmodule

`default_nettype wire
