-- SPDX-License-Identifier: Apache-2.0
-- Locates an index in a memory that is interleaved over BANKS banks. Latency 1.
--
--   bank = index mod BANKS        address = BASE + (index / BANKS) * STRIDE
--
-- It is a look-up table, so it needs no divider and no multiplier. The outputs are meaningless for
-- an index of COUNT or more.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_bank_map is
  generic (
    COUNT     : positive;
    BANKS     : positive;
    STRIDE    : positive := 1;
    BASE      : natural  := 0;
    ADDRESS_W : positive
  );
  port (
    clk     : in    std_logic;
    index   : in    unsigned(index_w(COUNT) - 1 downto 0);
    bank    : out   unsigned(index_w(BANKS) - 1 downto 0);
    address : out   unsigned(ADDRESS_W - 1 downto 0)
  );
end entity nc_bank_map;

architecture rtl of nc_bank_map is

  subtype location_t is unsigned(bank'length + ADDRESS_W - 1 downto 0);

  type locations_t is array (2 ** index'length - 1 downto 0) of location_t;

  function all_locations return locations_t is
    variable table : locations_t := (others => (others => '0'));
  begin
    for i in 0 to COUNT - 1 loop
      table(i) := to_unsigned(i mod BANKS, index_w(BANKS)) &
                  to_unsigned(BASE + (i / BANKS) * STRIDE, ADDRESS_W);
    end loop;
    return table;
  end function all_locations;

  constant LOCATIONS : locations_t := all_locations;

  signal location_q : location_t;

begin

  p_look_up : process (clk) is
  begin
    if rising_edge(clk) then
      location_q <= LOCATIONS(to_integer(index));
    end if;
  end process p_look_up;

  bank    <= location_q(location_q'high downto ADDRESS_W);
  address <= location_q(address'range);

end architecture rtl;
