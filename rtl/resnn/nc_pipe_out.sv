// SPDX-License-Identifier: Apache-2.0
// A pipeline's output register slice. `advance` is the enable of every stage before it.
// With SERIAL, advances are far enough apart for serial multipliers.
`default_nettype none

module nc_pipe_out #(
    parameter int WIDTH  = 8,
    parameter int SERIAL = 0,
    parameter int STALLS = 1   // 0: `out_ready` is always high
) (
    input  wire              clk,
    input  wire              rst,
    output logic             advance,
    input  wire              in_valid,
    input  wire  [WIDTH-1:0] in_data,
    output logic             out_valid,
    /* verilator lint_off UNUSEDSIGNAL */  // with STALLS = 0
    input  wire              out_ready,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [WIDTH-1:0] out_data
);

  generate
  if (SERIAL == 0 && STALLS == 0) begin : g_free_running
    assign advance = 1'b1;

    always_ff @(posedge clk) {out_valid, out_data} <= {in_valid && !rst, in_data};
  end else if (SERIAL == 0) begin : g_every_cycle
    nc_skid #(
        .WIDTH(WIDTH)
    ) u_slice (
        .clk, .rst, .in_valid, .in_data, .out_valid, .out_ready, .out_data,
        .in_ready(advance)
    );
  end else begin : g_serial
    logic due;

    nc_timer #(
        .CYCLES(nc_resnn_pkg::SERIAL_CYCLES - 1)
    ) u_timer (
        .clk, .due,
        .restart(rst || advance)
    );

    // A beat has time to leave between two advances, so one register is enough.
    always_ff @(posedge clk) begin
      advance <= due && !advance && (STALLS == 0 || !out_valid);
      if (advance) {out_valid, out_data} <= {in_valid, in_data};
      else if (out_ready) out_valid <= 1'b0;
      if (rst) {advance, out_valid} <= '0;
    end
  end
  endgenerate

endmodule

`default_nettype wire
