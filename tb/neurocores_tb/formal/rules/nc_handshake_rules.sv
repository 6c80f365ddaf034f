// SPDX-License-Identifier: Apache-2.0
// The sender's side of a valid/ready channel: an offer stands, unchanged, until it is taken, and a
// reset withdraws it.
`default_nettype none

module nc_handshake_rules #(
    parameter int WIDTH   = 8,
    parameter bit ASSUMED = 0   // 1: the sender is outside the design, and keeps the rules
) (
    input wire             clk,
    input wire             rst,
    input wire             valid,
    input wire             ready,
    input wire [WIDTH-1:0] data
);

  logic was_reset_q, stalled_q;
  logic [WIDTH-1:0] offer_q;

  always_ff @(posedge clk) begin
    was_reset_q <= rst;
    stalled_q   <= valid && !ready && !rst;
    offer_q     <= data;
  end

  wire quiet = !(was_reset_q && valid);
  wire holds = !stalled_q || valid;
  wire steady = !stalled_q || data == offer_q;

  if (ASSUMED) begin : g_assumed
    always_comb if (!rst) assume (quiet && holds && steady);
  end else begin : g_proved
    always_comb begin
      if (!rst) begin
        quiet_after_reset : assert (quiet);
        valid_holds : assert (holds);
        data_steady : assert (steady);
      end
    end
  end

endmodule

`default_nettype wire
