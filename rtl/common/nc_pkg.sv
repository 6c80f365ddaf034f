// SPDX-License-Identifier: Apache-2.0
// Constants and functions shared by the SystemVerilog cores.
package nc_pkg;

  /* verilator lint_off UNUSEDPARAM */  // each module uses only some

  localparam int BUS_W = 32;  // AXI4-Lite data
  localparam int ADDR_W = 24;  // AXI4-Lite byte address
  localparam int WORD_ADDR_W = ADDR_W - 2;  // the same, counted in words
  localparam int SHELL_ADDR_W = 6;  // the first 64 words are the same in every core
  localparam int MAX_DATA_W = 2048;  // AXI4-Stream tdata

  // The byte that starts every result. Bits above the errors are the core's own.
  localparam int STATUS_W = 8;
  localparam int STATUS_ERRORS = 3;
  localparam logic [STATUS_W-1:0] STATUS_GOOD = 8'h00;
  localparam logic [STATUS_W-1:0] STATUS_SHORT = 8'h01;
  localparam logic [STATUS_W-1:0] STATUS_LONG = 8'h02;
  localparam logic [STATUS_W-1:0] STATUS_NO_MODEL = 8'h04;

  /* verilator lint_on UNUSEDPARAM */

  // Bits of an index from 0 to count - 1. Never 0, so that a count of 1 needs no special case.
  function automatic int index_w(input int count);
    index_w = count > 1 ? $clog2(count) : 1;
  endfunction

  // Bits of a number from 0 to max_value.
  function automatic int count_w(input int max_value);
    count_w = index_w(max_value + 1);
  endfunction

  // a / b, rounded up. It is 1 for a bad size, so that elaboration reaches that size's message.
  function automatic int ceil_div(input int a, input int b);
    ceil_div = (a > 0 && b > 0) ? (a + b - 1) / b : 1;
  endfunction

  // The latency of nc_mul.
  function automatic int mul_cycles(input int serial);
    mul_cycles = serial != 0 ? 1 : 2;
  endfunction

  function automatic int max(input int a, input int b);
    max = a > b ? a : b;
  endfunction

  function automatic int gcd(input int a, input int b);
    gcd = 1;
    for (int divisor = 2; divisor <= a; divisor++) begin
      if (a % divisor == 0 && b % divisor == 0) gcd = divisor;
    end
  endfunction

endpackage
