-- SPDX-License-Identifier: Apache-2.0
-- Gives ports to the rounding and saturation of nc_pkg, as a function cannot be converted alone.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_pkg_functions is
  generic (
    IN_W     : positive;
    AMOUNT_W : positive;
    OUT_W    : positive
  );
  port (
    value     : in    signed(IN_W - 1 downto 0);
    amount    : in    unsigned(AMOUNT_W - 1 downto 0);
    rounded   : out   signed(IN_W - 1 downto 0);
    saturated : out   signed(OUT_W - 1 downto 0)
  );
end entity nc_pkg_functions;

architecture rtl of nc_pkg_functions is

begin

  rounded   <= round_halves(shift_to_halves(value, amount));
  saturated <= saturate(value, OUT_W);

end architecture rtl;
