// SPDX-License-Identifier: Apache-2.0
// Keeps every neuron's current and count, and finds the layer's winner. Currents and counts each
// come in the order of the neurons. `done` follows the layer's last count by a cycle.
`default_nettype none

module nc_resnn_counts #(
    parameter int NEURONS   = 12,
    parameter int CURRENT_W = 32,
    parameter int COUNT_W   = 16,

    // Derived; do not set.
    parameter int NEURON_W = nc_pkg::index_w(NEURONS)
) (
    input wire clk,
    input wire rst,

    input  wire                 start,
    input  wire  [NEURON_W-1:0] first_neuron,
    input  wire  [NEURON_W-1:0] last_neuron,
    output logic                done,
    output logic [NEURON_W-1:0] winner,        // counted from first_neuron

    input wire                 current_valid,
    input wire [CURRENT_W-1:0] current,        // with the bias, before the clamp
    input wire                 count_valid,
    input wire [  COUNT_W-1:0] count,

    // A read takes two cycles.
    input  wire         [ NEURON_W-1:0] kept_neuron,
    output logic signed [CURRENT_W-1:0] kept_current,
    output logic        [  COUNT_W-1:0] kept_count
);

  logic [NEURON_W-1:0] summed_q, counted_q;
  logic [COUNT_W-1:0] best_q, read_count;
  logic [CURRENT_W-1:0] read_current;

  always_ff @(posedge clk) begin
    if (current_valid) summed_q <= summed_q + 1'b1;
    if (count_valid) begin
      counted_q <= counted_q + 1'b1;
      if (count > best_q) {best_q, winner} <= {count, counted_q - first_neuron};
    end
    done <= count_valid && counted_q == last_neuron && !rst;
    {kept_current, kept_count} <= {read_current, read_count};

    if (start) begin
      {summed_q, counted_q} <= {first_neuron, first_neuron};
      {best_q, winner} <= '0;
    end
  end

  nc_ram #(
      .WIDTH(CURRENT_W),
      .DEPTH(NEURONS)
  ) u_currents (
      .clk,
      .write        (current_valid),
      .write_address(summed_q),
      .write_data   (current),
      .read         (1'b1),
      .read_address (kept_neuron),
      .read_data    (read_current)
  );

  nc_ram #(
      .WIDTH(COUNT_W),
      .DEPTH(NEURONS)
  ) u_counts (
      .clk,
      .write        (count_valid),
      .write_address(counted_q),
      .write_data   (count),
      .read         (1'b1),
      .read_address (kept_neuron),
      .read_data    (read_count)
  );

endmodule

`default_nettype wire
