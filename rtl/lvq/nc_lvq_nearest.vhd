-- SPDX-License-Identifier: Apache-2.0
-- Keeps the nearest of the eligible prototypes in a search, and the first on a tie. Latency 1.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_lvq_nearest is
  generic (
    DISTANCE_W : positive;
    TAG_W      : positive
  );
  port (
    clk : in    std_logic;

    in_valid    : in    std_logic;
    in_first    : in    std_logic; -- of a search
    in_eligible : in    std_logic;
    in_distance : in    unsigned(DISTANCE_W - 1 downto 0);
    in_tag      : in    unsigned(TAG_W - 1 downto 0);

    found    : out   std_logic;
    distance : out   unsigned(DISTANCE_W - 1 downto 0);
    tag      : out   unsigned(TAG_W - 1 downto 0)
  );
end entity nc_lvq_nearest;

architecture rtl of nc_lvq_nearest is

begin

  p_keep : process (clk) is
  begin
    if rising_edge(clk) then
      if (in_valid = '1') then
        found <= in_eligible or (found and not in_first);
        if (in_eligible = '1' and (in_first = '1' or found = '0' or in_distance < distance)) then
          distance <= in_distance;
          tag      <= in_tag;
        end if;
      end if;
    end if;
  end process p_keep;

end architecture rtl;
