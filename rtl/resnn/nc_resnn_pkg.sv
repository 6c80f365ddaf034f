// SPDX-License-Identifier: Apache-2.0
// The number formats and records of ReSNN-DCT. Qm.n is signed and UQm.n unsigned, with n fraction
// bits. models/neurocores/resnn/formats.py has the same formats.
package nc_resnn_pkg;

  /* verilator lint_off UNUSEDPARAM */  // each module uses only some

  localparam int MAX_SYNAPSES = 1024;

  localparam int TIME_W = 16, TIME_FRAC = 8;  // UQ8.8: an input spike, ms
  localparam logic [TIME_W-1:0] SILENT = '1;  // the time of an input that does not spike
  localparam int VALUE_W = 24, VALUE_FRAC = 12;  // Q12.12: a weight, or a delay or read time in ms
  localparam int RATE_W = 30, RATE_FRAC = 28;  // UQ2.28: log2(e) / tau, 1/ms
  localparam int AGE_W = 21, AGE_FRAC = 16;  // UQ5.16: half-lives since a spike arrived
  localparam int KERNEL_W = 17, KERNEL_FRAC = 16;  // UQ1.16: the alpha kernel
  localparam int CURRENT_W = 32, CURRENT_FRAC = 14;  // Q18.14
  localparam int STATE_W = 32, STATE_FRAC = 20;  // Q12.20: v, u, c, d and the threshold
  localparam int CONSTANT_W = 32, CONSTANT_FRAC = 30;  // Q2.30: a and b
  localparam int STEP_W = 16;  // a count of Euler steps, or of spikes

  // The forward transform's formats. models/neurocores/resnn/forward.py has the same.
  localparam int SPECTRUM_W = 16, SPECTRUM_FRAC = 10;  // Q6.10: a kernel, or its transform
  localparam int LEVEL_W = 16, LEVEL_FRAC = 13;  // Q3.13: the values of nc_narrow_neuron
  localparam int NARROW_COUNT_W = 8;  // its steps, or its spikes
  localparam int NARROW_CURRENT_W = 24;  // Q10.14: its current, in the trace
  localparam int LANES_PER_UNIT = 4;

  // The integer bits that go with the fraction bits of the parameters.
  localparam int COSINE_INT = 1;  // unsigned
  localparam int BASIS_INT = 6;  // signed; a sum of the basis is up to sqrt(N)
  localparam int SCALE_INT = 6;  // unsigned

  localparam int SERIAL_CYCLES = 33;  // between advances: no multiplier's b has over 32 bits
  localparam int FACTOR_CYCLES = 5;  // the latency of nc_idct_axis
  localparam int KERNEL_TABLE_CYCLES = 7;  // of nc_kernel_table
  localparam int SPECTRUM_READ_CYCLES = 4;  // of a read from nc_resnn_spectrum

  // What a beat into nc_idct carries.
  localparam int KIND_W = 2;
  localparam logic [KIND_W-1:0] KIND_POINT = 0, KIND_MEAN = 1, KIND_COEF = 2;

  // The memories on the bus, as bits of a one-hot select.
  localparam int MEMORIES = 7;
  localparam int MEM_LAYER = 0, MEM_BIAS = 1, MEM_COSINE = 2, MEM_BASIS_SUM = 3, MEM_WORDS = 4;
  localparam int MEM_ROW_COSINE = 5, MEM_ROW_SUM = 6;
  localparam int OFFSET_W = 17;  // a word within the largest of them
  localparam int READ_CYCLES = 3;  // by then each has answered a read

  localparam int LAYER_STRIDE = 32;  // words from one layer's descriptor to the next
  localparam int LAYER_WORDS = 29;  // of which these are mapped
  localparam int INVERSE_WORDS = 21;  // and these loaded, unless FORWARD
  localparam int BITS_W = 6;  // the width of a paired word, which is at most 60

  /* verilator lint_on UNUSEDPARAM */

  // A layer's descriptor, last word first. nc_resnn.rdl says what each field means.
  typedef struct packed {
    logic [15:0] x_threshold;
    logic [15:0] x_reset;
    logic [15:0] jump;
    logic [15:0] drift;
    logic [15:0] y_slope;
    logic [15:0] x_slope;
    logic [15:0] level_max;
    logic [15:0] level_min;
    logic [15:0] shift;
    logic [15:0] gain;
    logic [31:0] elapsed_step;
    logic [31:0] elapsed_origin;
    logic [15:0] column_orders;
    logic [15:0] row_orders;
    logic [31:0] row_dc_basis;
    logic [15:0] columns;
    logic [15:0] rows;
    logic [15:0] relay_slope;
    logic [15:0] relay_origin;
    logic [15:0] relay_cap;
    logic [15:0] steps;
    logic [15:0] window_stop;
    logic [15:0] window_start;
    logic [31:0] threshold;
    logic [31:0] d;
    logic [31:0] c;
    logic [31:0] b;
    logic [31:0] a;
    logic [31:0] current_max;
    logic [31:0] current_min;
    logic [31:0] decay_rate;
    logic [31:0] read_time;
    logic [31:0] dc_basis;
    logic [31:0] constant_delay;
    logic [31:0] delay_scale;
    logic [7:0]  delay_mean_bits;
    logic [7:0]  delay_coef_bits;
    logic [15:0] delay_kept;
    logic [31:0] weight_scale;
    logic [7:0]  weight_mean_bits;
    logic [7:0]  weight_coef_bits;
    logic [15:0] weight_kept;
    logic        last;
    logic [14:0] neurons;
    logic [15:0] synapses;
  } layer_t;

  // A bus access to one of the memories. All of it is stable until the access is answered.
  typedef struct packed {
    logic [MEMORIES-1:0] write;   // one cycle only
    logic [MEMORIES-1:0] select;
    logic [OFFSET_W-1:0] offset;
    logic [31:0]         wdata;
  } access_t;

  // The latency of nc_idct_basis: the factors, and with rows their product and its rounding.
  function automatic int basis_cycles(input int rows, input int mul_cycles);
    basis_cycles = FACTOR_CYCLES + (rows > 1 ? mul_cycles + 1 : 0);
  endfunction

  // The latency of nc_alpha: two products and four other stages.
  function automatic int alpha_cycles(input int mul_cycles);
    alpha_cycles = 2 * mul_cycles + 4;
  endfunction

  // Bits of a sum in nc_dct, without the cosine's fraction. A cosine is under 2.
  function automatic int dct_result_w(input int length);
    dct_result_w = SPECTRUM_W + COSINE_INT + 1 + nc_pkg::index_w(length);
  endfunction

  // Bits of a neuron's sum of coefficient times spectrum.
  function automatic int total_w(input int synapses, input int coef_w);
    total_w = SPECTRUM_W + coef_w + nc_pkg::index_w(synapses);
  endfunction

  // The longest row of any layer. A later layer has one row, of the neurons before it.
  function automatic int row_length(input int synapses, input int columns, input int neurons);
    row_length = columns > neurons ? columns : neurons;
    if (row_length > synapses) row_length = synapses;
  endfunction

  // Entries of the columns' tables: a row of each layer. With `forward`, an image's rows too.
  function automatic int table_depth(input int synapses, input int columns, input int neurons,
                                     input int layers, input int rows, input int forward);
    table_depth = (columns < synapses ? columns : synapses) + neurons;
    if (table_depth > layers * synapses) table_depth = layers * synapses;
    if (forward != 0 && rows > 1) table_depth = table_depth + rows;
  endfunction

endpackage
