-- SPDX-License-Identifier: Apache-2.0
-- A model's settings: WORDS registers, of which the bits set in MASKS exist. Like a RAM they start
-- from an init file or from zero, and reset does not touch them. A read takes one cycle.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_settings is
  generic (
    WORDS : positive;
    MASKS : std_logic_vector; -- of WORDS words, and word 0 is the lowest
    INIT  : string            -- see init_words
  );
  port (
    clk      : in    std_logic;
    write    : in    std_logic;
    address  : in    unsigned(index_w(WORDS) - 1 downto 0);
    wdata    : in    word_t;
    rdata    : out   word_t;
    settings : out   std_logic_vector(WORDS * BUS_W - 1 downto 0)
  );
end entity nc_settings;

architecture rtl of nc_settings is

  constant MASK_BITS : std_logic_vector(settings'range) := MASKS;
  constant CONTENTS  : integer_vector(0 to WORDS - 1)   := init_words(INIT, "settings", WORDS, BUS_W);

begin

  g_word : for i in 0 to WORDS - 1 generate
    signal word_q : word_t := std_logic_vector(to_signed(CONTENTS(i), BUS_W));
  begin

    p_write : process (clk) is
    begin
      if rising_edge(clk) then
        if (write = '1' and address = i) then
          word_q <= wdata;
        end if;
      end if;
    end process p_write;

    settings((i + 1) * BUS_W - 1 downto i * BUS_W) <= word_q and MASK_BITS((i + 1) * BUS_W - 1 downto i * BUS_W);
  end generate g_word;

  p_read : process (clk) is
  begin
    if rising_edge(clk) then
      for i in 0 to WORDS - 1 loop
        if (address = i) then
          rdata <= settings((i + 1) * BUS_W - 1 downto i * BUS_W);
        end if;
      end loop;
    end if;
  end process p_read;

end architecture rtl;
