// SPDX-License-Identifier: Apache-2.0
// The limits, formats and pipeline tags of nc_elm.
package nc_elm_pkg;

  localparam int MAX_INPUTS = 1024;
  localparam int MAX_NEURONS = 2048;
  localparam int MAX_OUTPUTS = 512;

  localparam int FEATURE_W = 16;  // in a sample
  localparam int OUTPUT_W = 32;  // in a result; an intercept too
  localparam int LABEL_W = 16;
  localparam int ERRORS_W = 3;  // the low bits of a status byte
  localparam int POWER_W = 3;  // an input weight is a sign above this many bits of exponent
  localparam int MAX_POWER = 2 ** POWER_W - 1;
  localparam int SHIFT_W = 4;  // of ReLU's setting

  localparam int SLOTS = 4;  // samples between the start of a scan and the end of a result

  // The tables, and bus access to them.
  localparam int INTERCEPTS = 0;
  localparam int BIASES = 1;
  localparam int OUTPUT_WEIGHTS = 2;
  localparam int INPUT_WEIGHTS = 3;
  localparam int TABLES = 4;
  localparam int WORD_W = 32;
  localparam int TILE_CYCLES = 2;  // from a table's `next` to its `tile`
  localparam int ACCESS_CYCLES = 6;

  // Stable for ACCESS_CYCLES, in the last of which a table gives the word.
  typedef struct packed {
    logic [TABLES-1:0] select;
    logic write;  // high only in the last cycle
    logic [$clog2(MAX_NEURONS)-1:0] row;
    logic [$clog2(MAX_INPUTS)-1:0] column;
    logic [WORD_W-1:0] wdata;
  } access_t;

  // A group is the LANES neurons that are worked on together. Each layer sweeps over the columns
  // of its table for each group, and this tag follows each step of a sweep.
  typedef struct packed {
    logic valid;
    logic first;
    logic last;
    logic first_group;
    logic last_group;
    logic [ERRORS_W-1:0] errors;
  } step_t;

  localparam int STEP_W = 5 + ERRORS_W;

endpackage
