-- SPDX-License-Identifier: Apache-2.0
-- Register slice for a valid/ready stream. Latency 1, one beat a cycle. Every output is a register.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_skid is
  generic (
    WIDTH : positive
  );
  port (
    clk       : in    std_logic;
    rst       : in    std_logic;
    in_valid  : in    std_logic;
    in_ready  : out   std_logic;
    in_data   : in    std_logic_vector(WIDTH - 1 downto 0);
    out_valid : out   std_logic;
    out_ready : in    std_logic;
    out_data  : out   std_logic_vector(WIDTH - 1 downto 0)
  );
end entity nc_skid;

architecture rtl of nc_skid is

  signal spare_q : std_logic_vector(WIDTH - 1 downto 0); -- holds a beat while in_ready is low

begin

  p_slice : process (clk) is
  begin
    if rising_edge(clk) then
      if (in_ready = '1') then
        spare_q <= in_data;
      end if;
      if (out_ready = '1' or out_valid = '0') then
        out_data  <= in_data when in_ready = '1' else spare_q;
        out_valid <= in_valid or not in_ready;
        in_ready  <= '1';
      elsif (in_valid = '1') then
        in_ready <= '0';
      end if;
      if (rst = '1') then
        out_valid <= '0';
        in_ready  <= '1';
      end if;
    end if;
  end process p_slice;

end architecture rtl;
