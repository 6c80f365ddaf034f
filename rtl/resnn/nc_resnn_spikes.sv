// SPDX-License-Identifier: Apache-2.0
// Takes a layer's input times in order, one a cycle, and lists those that are not silent: silent
// inputs cost nothing from here on. The list is never empty. If all are silent it holds the last,
// which nc_synapse then ignores. An input's point is its column, with its row in the bits above.
`default_nettype none

module nc_resnn_spikes #(
    parameter int SYNAPSES = 20,
    parameter int COLUMN_W = 5,
    parameter int POINT_W  = 5,

    // Derived; do not set.
    parameter int SPIKE_W = nc_pkg::index_w(SYNAPSES),
    parameter int TIME_W  = nc_resnn_pkg::TIME_W
) (
    input wire clk,
    input wire rst,

    input wire [COLUMN_W-1:0] last_column,

    input wire              in_valid,
    input wire              in_rows,   // the times come row after row; low: they are all one row
    input wire [TIME_W-1:0] in_time,
    input wire              in_last,

    output logic [SPIKE_W-1:0] last_spike,  // the list's length less one

    // The list has a read port for its points and one for its times. A read takes one cycle.
    input  wire                point_read,
    input  wire  [SPIKE_W-1:0] point_address,
    output logic [POINT_W-1:0] point,
    input  wire                time_read,
    input  wire  [SPIKE_W-1:0] time_address,
    output logic [ TIME_W-1:0] spike_time
);

  logic [POINT_W-1:0] input_q;
  logic [SPIKE_W-1:0] listed_q;

  wire row_ends = POINT_W > COLUMN_W && in_rows && input_q[COLUMN_W-1:0] == last_column;
  wire keep = in_valid && (in_time != nc_resnn_pkg::SILENT || (in_last && listed_q == '0));

  always_ff @(posedge clk) begin
    if (in_valid) input_q <= (input_q | POINT_W'({COLUMN_W{row_ends}})) + 1'b1;
    if (keep) begin
      last_spike <= listed_q;
      listed_q   <= listed_q + 1'b1;
    end
    if (rst || (in_valid && in_last)) begin
      input_q  <= '0;
      listed_q <= '0;
    end
  end

  nc_ram #(
      .WIDTH(POINT_W),
      .DEPTH(SYNAPSES)
  ) u_points (
      .clk,
      .write        (keep),
      .write_address(listed_q),
      .write_data   (input_q),
      .read         (point_read),
      .read_address (point_address),
      .read_data    (point)
  );

  nc_ram #(
      .WIDTH(TIME_W),
      .DEPTH(SYNAPSES)
  ) u_times (
      .clk,
      .write        (keep),
      .write_address(listed_q),
      .write_data   (in_time),
      .read         (time_read),
      .read_address (time_address),
      .read_data    (spike_time)
  );

endmodule

`default_nettype wire
