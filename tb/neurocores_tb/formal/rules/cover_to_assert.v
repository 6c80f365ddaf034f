// SPDX-License-Identifier: Apache-2.0
// A map for Yosys's techmap. ABC knows only assertions, so a cover becomes the assertion that it is
// never reached, and a counterexample reaches it.
(* techmap_celltype = "$cover" *)
module cover_to_assert (
    input wire A,
    input wire EN
);
  \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(EN));
endmodule
