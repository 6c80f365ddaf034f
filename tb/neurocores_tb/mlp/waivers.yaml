# Code that no legal build or stimulus can cover; docs/signoff/coverage.md gives the form.
- file: common/nc_ram_array.vhd
  text: ["if (read = '1')"]
  arm: ":"
  reason: Every instance in this core has `read` tied high.
