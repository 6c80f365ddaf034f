-- SPDX-License-Identifier: Apache-2.0
-- The storage of nc_ram, with its initial words as a generic. A core uses it directly when one init
-- file is interleaved over several RAMs.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_ram_array is
  generic (
    WIDTH    : positive;      -- at most 31, as initial words are integers
    CONTENTS : integer_vector -- the initial words, whose number is the depth
  );
  port (
    clk           : in    std_logic;
    write         : in    std_logic;
    write_address : in    unsigned(index_w(CONTENTS'length) - 1 downto 0);
    write_data    : in    std_logic_vector(WIDTH - 1 downto 0);
    read          : in    std_logic; -- low: read_data keeps its value
    read_address  : in    unsigned(index_w(CONTENTS'length) - 1 downto 0);
    read_data     : out   std_logic_vector(WIDTH - 1 downto 0)
  );
end entity nc_ram_array;

architecture rtl of nc_ram_array is

  constant LEGAL : boolean := check_range("WIDTH", WIDTH, 1, 31);

  -- An address has at least one bit, so there are at least two words.
  constant LAST : positive := maximum(CONTENTS'length - 1, 1);

  -- A variable simulates far faster than a signal, and in far less memory.
  -- Counted upwards, the array would cost a subtractor on each address.

  type words_t is array (LAST downto 0) of std_logic_vector(WIDTH - 1 downto 0);

  function initial_words return words_t is
    alias    from_zero : integer_vector(0 to CONTENTS'length - 1) is CONTENTS;
    variable words     : words_t; -- an aggregate here costs GHDL's synthesis 500 bytes a word
  begin
    words(LAST) := (others => '0');
    for i in from_zero'range loop
      words(i) := std_logic_vector(to_unsigned(from_zero(i), WIDTH));
    end loop;
    return words;
  end function initial_words;

  function index (address : unsigned) return natural is
  begin
    -- pragma translate_off
    if (address > LAST) then
      return 0;
    end if;
    -- pragma translate_on
    return to_integer(address);
  end function index;

begin

  p_ram : process (clk) is
    variable words : words_t := initial_words;

    -- The same hint, that collisions do not matter, for Quartus, Synplify and Vivado.
    attribute ramstyle : string;
    attribute syn_ramstyle : string;
    attribute rw_addr_collision : string;
    attribute ramstyle of words          : variable is "no_rw_check";
    attribute syn_ramstyle of words      : variable is "no_rw_check";
    attribute rw_addr_collision of words : variable is "no";
  begin
    if rising_edge(clk) then
      if (read = '1') then
        read_data <= words(index(read_address));
      end if;
      if (write = '1') then
        words(to_integer(write_address)) := write_data;
        if (read = '1' and write_address = read_address) then
          read_data <= (others => 'X');
        end if;
      end if;
    end if;
  end process p_ram;

end architecture rtl;
