// The sum of the signed values in each frame, saturated after every addition.
// It takes a value a cycle, and offers the sum one cycle after the frame's last.

module frame_sum #(
    parameter int WIDTH = 8  // bits of a value, and of the sum
) (
    input logic aclk,
    input logic aresetn,

    input  logic             s_axis_tvalid,
    output logic             s_axis_tready,
    input  logic [WIDTH-1:0] s_axis_tdata,
    input  logic             s_axis_tlast,

    output logic             m_axis_tvalid,
    input  logic             m_axis_tready,
    output logic [WIDTH-1:0] m_axis_tdata
);

  logic [WIDTH-1:0] sum_q;  // of the frame so far
  logic [  WIDTH:0] exact;
  logic [WIDTH-1:0] saturated;
  logic negative, overflow;

  assign exact = {sum_q[WIDTH-1], sum_q} + {s_axis_tdata[WIDTH-1], s_axis_tdata};
  assign negative = exact[WIDTH];
  assign overflow = negative != exact[WIDTH-1];
  assign saturated = overflow ? {negative, {(WIDTH - 1) {!negative}}} : exact[WIDTH-1:0];

  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;

  always_ff @(posedge aclk) begin
    if (s_axis_tready) begin
      m_axis_tvalid <= s_axis_tvalid && s_axis_tlast;
      m_axis_tdata  <= saturated;
      if (s_axis_tvalid) sum_q <= s_axis_tlast ? '0 : saturated;
    end
    if (!aresetn) begin
      m_axis_tvalid <= 1'b0;
      sum_q <= '0;
    end
  end

endmodule
