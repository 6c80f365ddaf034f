// SPDX-License-Identifier: Apache-2.0
// The serial link's packets: SLIP framing (RFC 1055) round the bytes and their CRC-32.
package nc_link_pkg;

  /* verilator lint_off UNUSEDPARAM */  // each module uses only some

  localparam logic [7:0] VERSION = 8'd1;  // of the protocol

  localparam logic [7:0] END = 8'hC0;
  localparam logic [7:0] ESC = 8'hDB;
  localparam logic [7:0] ESC_END = 8'hDC;
  localparam logic [7:0] ESC_ESC = 8'hDD;

  localparam int BUFFER_W = 9;  // each buffer has 512 bytes: one block RAM of an iCE40
  localparam int CRC_BYTES = 4;
  localparam logic [31:0] CRC_RESIDUE = 32'hDEBB20E3;  // left by any bytes and their own CRC

  /* verilator lint_on UNUSEDPARAM */

  // One byte of the CRC of Ethernet and zlib, which starts from all ones and is sent inverted.
  function automatic logic [31:0] crc_step(input logic [31:0] crc, input logic [7:0] data);
    crc_step = crc ^ {24'b0, data};
    for (int i = 0; i < 8; i++) crc_step = (crc_step >> 1) ^ (crc_step[0] ? 32'hEDB88320 : 32'b0);
  endfunction

endpackage
