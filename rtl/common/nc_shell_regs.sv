// SPDX-License-Identifier: Apache-2.0
// The registers that every core has, below byte address 0x100. nc_shell.rdl is their map.
// An access is answered in the cycle after `start`.
`default_nettype none

module nc_shell_regs #(
    parameter int COUNTER_W = nc_pkg::BUS_W,
    parameter logic [nc_pkg::BUS_W-1:0] ID = '0,
    parameter int SIZES = 1,                               // at most 16
    parameter logic [SIZES*nc_pkg::BUS_W-1:0] BUILT = '0,  // the first is the highest word

    // Derived; do not set.
    parameter int ADDR_W = nc_pkg::SHELL_ADDR_W
) (
    input wire clk,
    input wire rst,

    input  wire                      start,
    input  wire                      write,
    input  wire  [       ADDR_W-1:0] address,
    /* verilator lint_off UNUSEDSIGNAL */  // few bits are writable
    input  wire  [nc_pkg::BUS_W-1:0] wdata,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic                     done,
    output logic                     error,  // these two are valid with done
    output logic [nc_pkg::BUS_W-1:0] rdata,

    output logic                             hold,
    input  wire                              busy,
    input  wire                              refused,       // pulse: an access is refused
    input  wire                              result,        // pulse: a result starts to leave
    input  wire  [nc_pkg::STATUS_ERRORS-1:0] result_errors  // from its status byte
);

  generate
  if (SIZES < 1 || SIZES > 16) begin : g_bad_sizes
    $fatal(1, "nc_shell_regs: SIZES must be 1 to 16");
  end
  endgenerate

  localparam int BUS_W = nc_pkg::BUS_W;
  localparam int FLAGS = nc_pkg::STATUS_ERRORS + 1;

  localparam logic [ADDR_W-1:0] REG_ID = 0;
  localparam logic [ADDR_W-1:0] REG_CONTROL = 1;
  localparam logic [ADDR_W-1:0] REG_STATUS = 2;
  localparam logic [ADDR_W-1:0] REG_ERRORS = 3;
  localparam logic [ADDR_W-1:0] REG_RESULTS = 4;
  localparam logic [ADDR_W-1:0] REG_BAD_RESULTS = 5;
  localparam logic [ADDR_W-1:0] REG_BUSY_CYCLES = 6;
  localparam logic [ADDR_W-1:0] REG_BUILT = 16;

  logic [FLAGS-1:0] flags_q;
  logic [COUNTER_W-1:0] results_q, bad_results_q, busy_cycles_q;

  wire writable = address == REG_CONTROL || address == REG_ERRORS;
  wire built = address >= REG_BUILT && address < REG_BUILT + ADDR_W'(SIZES);
  wire [FLAGS-1:0] cleared = start && write && address == REG_ERRORS ? wdata[FLAGS-1:0] : '0;
  wire [FLAGS-1:0] raised = {refused, result ? result_errors : {nc_pkg::STATUS_ERRORS{1'b0}}};

  logic [BUS_W-1:0] built_word, read_word;

  always_comb begin
    built_word = '0;
    for (int i = 0; i < SIZES; i++) begin
      if (address == REG_BUILT + ADDR_W'(i)) built_word = BUILT[(SIZES-1-i)*BUS_W+:BUS_W];
    end
  end

  always_comb begin
    case (address)
      REG_ID:          read_word = ID;
      REG_CONTROL:     read_word = BUS_W'(hold);
      REG_STATUS:      read_word = BUS_W'(busy);
      REG_ERRORS:      read_word = BUS_W'(flags_q);
      REG_RESULTS:     read_word = BUS_W'(results_q);
      REG_BAD_RESULTS: read_word = BUS_W'(bad_results_q);
      REG_BUSY_CYCLES: read_word = BUS_W'(busy_cycles_q);
      default:         read_word = built_word;
    endcase
  end

  always_ff @(posedge clk) begin
    done  <= start;
    error <= write ? !writable : !(address <= REG_BUSY_CYCLES || built);
    rdata <= read_word;
    if (start && write && address == REG_CONTROL) hold <= wdata[0];

    flags_q <= (flags_q & ~cleared) | raised;
    if (result) results_q <= results_q + 1'b1;
    if (result && result_errors != '0) bad_results_q <= bad_results_q + 1'b1;
    if (busy) busy_cycles_q <= busy_cycles_q + 1'b1;

    if (rst) begin
      done          <= 1'b0;
      hold          <= 1'b0;
      flags_q       <= '0;
      results_q     <= '0;
      bad_results_q <= '0;
      busy_cycles_q <= '0;
    end
  end

endmodule

`default_nettype wire
