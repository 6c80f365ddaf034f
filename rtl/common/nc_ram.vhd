-- RAM with one write port and one read port. Read latency 1. Reset does not touch it.
--
-- A read of the word being written is undefined, as is one beyond the end. To promise the old word
-- or the new would cost a register and a multiplexer on each bit of a block RAM.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_ram is
  generic (
    WIDTH    : positive;      -- at most 30
    CONTENTS : integer_vector -- what it starts with, and so its depth
  );
  port (
    clk           : in    std_logic;
    write         : in    std_logic;
    write_address : in    unsigned(index_w(CONTENTS'length) - 1 downto 0);
    write_data    : in    std_logic_vector(WIDTH - 1 downto 0);
    read_address  : in    unsigned(index_w(CONTENTS'length) - 1 downto 0);
    read_data     : out   std_logic_vector(WIDTH - 1 downto 0)
  );
end entity nc_ram;

architecture rtl of nc_ram is

  -- An address has at least one bit, so there are at least two words.
  constant LAST : positive := maximum(CONTENTS'length - 1, 1);

  -- Integers in a variable simulate far faster than vectors in a signal.
  -- Counted upwards, the array would cost a subtractor on each address.

  type words_t is array (LAST downto 0) of natural range 0 to 2 ** WIDTH - 1;

  function initial_words return words_t is
    alias    from_zero : integer_vector(0 to CONTENTS'length - 1) is CONTENTS;
    variable words     : words_t := (others => 0);
  begin
    for i in from_zero'range loop
      words(i) := from_zero(i);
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
  begin
    if rising_edge(clk) then
      read_data <= std_logic_vector(to_unsigned(words(index(read_address)), WIDTH));
      if (write = '1') then
        words(to_integer(write_address)) := to_integer(unsigned(write_data));
        if (write_address = read_address) then
          read_data <= (others => 'X');
        end if;
      end if;
    end if;
  end process p_ram;

end architecture rtl;
