// SPDX-License-Identifier: Apache-2.0
// The formats, sizes and latencies that the blocks of nc_art1 share.
//
// A row is a label followed by a pattern or a template, and is handled in slices of SLICE_W bits.
// A group is LANES consecutive categories; a step reads one slice of one group.
package nc_art1_pkg;

  /* verilator lint_off UNUSEDPARAM */  // each module uses only some

  localparam int MAX_INPUTS = 2032;  // with the label, the 64 bus words of a row
  localparam int MAX_CATEGORIES = 1024;
  localparam int MAX_LANES = 64;
  localparam int MAX_SLICE_W = 512;

  localparam int LABEL_W = 16;
  localparam int FIELD_W = 16;  // a number in a result or a setting
  localparam int RESULT_W = 64;
  localparam logic [LABEL_W-1:0] NO_LABEL = '1;
  localparam logic [FIELD_W-1:0] NO_CATEGORY = '1;

  localparam int VIGILANCE_FRAC = 16;
  localparam int CHOICE_BIAS = 1;  // L - 1, in the choice value overlap / (L - 1 + size)

  localparam int OUTCOME_W = 8;
  localparam logic [OUTCOME_W-1:0] OUTCOME_MATCHED = 0;
  localparam logic [OUTCOME_W-1:0] OUTCOME_NEW = 1;
  localparam logic [OUTCOME_W-1:0] OUTCOME_NONE = 2;
  localparam logic [OUTCOME_W-1:0] OUTCOME_FULL = 3;

  localparam int SETTINGS = 5;  // words
  localparam int SETTING_W = 3;  // bits of the index of one
  localparam int PATTERNS = 16;  // samples that can wait for their search
  localparam int RESULTS = 32;  // more than the longest search pipeline holds

  localparam int PART_W = 8;  // nc_art1_count counts this many bits in its first cycle,
  localparam int FAN_IN = 4;  // and adds this many sums in each later one
  localparam int COMPARE_CYCLES = 2;

  localparam int MAX_COUNT_W = 11;  // ones of a pattern, or categories
  localparam int MAX_INDEX_W = 6;  // a slice of a row, or a lane
  localparam int MAX_ADDR_W = 16;

  /* verilator lint_on UNUSEDPARAM */

  // The numbers in these structs are as wide as the largest build needs. Each reader narrows them.
  typedef struct packed {
    logic [7:0] status;
    logic bad;  // the status is not STATUS_GOOD
    logic train;  // the sample may change a template
    logic [LABEL_W-1:0] label;
    logic [MAX_COUNT_W-1:0] ones;  // of the pattern, with its complement
    logic [MAX_COUNT_W-1:0] min_overlap;  // that passes vigilance
  } request_t;

  typedef struct packed {
    logic search, learn;
    logic first, last;  // slice of its row
    logic last_group;
    logic [MAX_INDEX_W-1:0] slice;
    logic [MAX_ADDR_W-1:0] address, group_address;  // of this slice, and of the row's first
    logic [MAX_COUNT_W-1:0] category;  // of lane 0
    logic [MAX_COUNT_W-1:0] min_overlap;
  } step_t;

  // The outcome of a search pass.
  typedef struct packed {
    logic [7:0] status;  // these two are the request's
    logic train;
    logic found;  // low: the fields below are invalid
    logic [MAX_COUNT_W-1:0] overlap;
    logic [LABEL_W-1:0] label;
    logic [MAX_COUNT_W-1:0] category;
    logic [MAX_INDEX_W-1:0] lane;
    logic [MAX_ADDR_W-1:0] address;
  } best_t;

  // Block RAM is slow to give its data, so it gets a second register. One word needs none.
  function automatic int read_cycles(input int depth);
    read_cycles = depth > 1 ? 2 : 1;
  endfunction

  function automatic int count_cycles(input int width);
    count_cycles = 1 + nc_pkg::ceil_div($clog2(width / PART_W), $clog2(FAN_IN));
  endfunction

endpackage
