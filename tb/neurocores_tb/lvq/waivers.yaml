# Code that no legal build or stimulus can cover; docs/signoff/coverage.md gives the form.
- file: lvq/nc_lvq_prototypes.vhd
  text: [if rising_edge(clk) then]
  arm: ":"
  reason: >-
    It is the enable of `cell_rdata`, `cell_lane = 0`, which GHDL writes here when LANES is 1.
    With one lane, `cell_lane` is always 0.
- file: common/nc_ram_array.vhd
  text: ["if (read = '1')"]
  arm: ":"
  reason: Every instance in this core has `read` tied high.
