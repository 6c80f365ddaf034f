-- SPDX-License-Identifier: Apache-2.0
-- Sums COUNT signed values, a level of additions a cycle. Latency index_w(COUNT).

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_adder_tree is
  generic (
    COUNT : positive;
    WIDTH : positive
  );
  port (
    clk    : in    std_logic;
    enable : in    std_logic_vector(index_w(COUNT) - 1 downto 0); -- of each level, from the leaves
    values : in    std_logic_vector(COUNT * WIDTH - 1 downto 0);
    total  : out   signed(WIDTH + index_w(COUNT) - 1 downto 0)
  );
end entity nc_adder_tree;

architecture rtl of nc_adder_tree is

  constant LEAVES : positive := 2 ** index_w(COUNT);

  -- Node i is the sum of nodes 2i and 2i + 1.

  type nodes_t is array (2 * LEAVES - 1 downto 1) of signed(total'range);

  signal nodes : nodes_t;

begin

  g_leaf : for i in 0 to LEAVES - 1 generate

    g_used : if i < COUNT generate
      nodes(LEAVES + i) <= resize(signed(values((i + 1) * WIDTH - 1 downto i * WIDTH)), total'length);
    else generate
      nodes(LEAVES + i) <= (others => '0');
    end generate g_used;

  end generate g_leaf;

  g_node : for i in 1 to LEAVES - 1 generate
    constant LEVEL : natural := enable'length - count_w(i);
    signal   sum_q : signed(WIDTH + LEVEL downto 0);
  begin

    p_add : process (clk) is
    begin
      if rising_edge(clk) then
        if (enable(LEVEL) = '1') then
          sum_q <= nodes(2 * i)(sum_q'range) + nodes(2 * i + 1)(sum_q'range);
        end if;
      end if;
    end process p_add;

    nodes(i) <= resize(sum_q, total'length);
  end generate g_node;

  total <= nodes(1);

end architecture rtl;
