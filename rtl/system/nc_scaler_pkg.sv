// SPDX-License-Identifier: Apache-2.0
// The formats that the blocks of nc_scaler share.
package nc_scaler_pkg;

  /* verilator lint_off UNUSEDPARAM */  // each module uses only some

  localparam int RAW_W = 32;
  localparam int LIMB_W = 16;
  localparam int LEVEL_W = 17;  // a level is a code less the lowest code
  localparam int TARGETS_W = 10;
  localparam int MAX_WORDS = 2 ** 17;
  localparam int MAX_CORE_BYTES = 65535;

  // Where an entry's first word has its fields, above the level of its fill.
  localparam int FRACTIONS_AT = 20;  // 3 bits: the limbs after the point
  localparam int KIND_AT = 24;  // 2 bits
  localparam int NEGATIVE_AT = 28;  // the sign of the offset
  localparam int EXCEPTS_AT = 29;  // a count and so many exceptions follow the limbs
  localparam int RAISES_AT = 30;  // an exception adds 1, and does not subtract it

  localparam logic [1:0] NUMBER = 2'd0;
  localparam logic [1:0] CONSTANT = 2'd1;
  localparam logic [1:0] CATEGORY = 2'd3;  // the next entry takes the same raw value

  // What the packer is given.
  localparam logic [1:0] ITEM_LEVEL = 2'd0;
  localparam logic [1:0] ITEM_HEADER = 2'd1;  // a label or a target, which passes unchanged
  localparam logic [1:0] ITEM_END = 2'd2;
  localparam logic [1:0] ITEM_BAD_END = 2'd3;

  /* verilator lint_on UNUSEDPARAM */

  // Which word of an entry is being read. At most one of the first five is set.
  typedef struct packed {
    logic control;
    logic base;
    logic width;
    logic limb;
    logic exception;
    logic last;  // it ends the entry
  } role_t;

  // The registers `elements` and `gaps`.
  typedef struct packed {
    logic [15:0] group;
    logic [15:0] silent;
    logic        thermometer;
    logic        wide;
    logic        falling;
    logic [1:0]  shift;
    logic [15:0] origin;
  } packing_t;

endpackage
