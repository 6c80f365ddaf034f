-- SPDX-License-Identifier: Apache-2.0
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
    WIDTH : positive;     -- at most 31, as initial words are integers
    DEPTH : positive;
    INIT  : string := ""; -- the RAM starts from the file INIT & NAME & ".hex"; "": from zero
    NAME  : string := ""
  );
  port (
    clk           : in    std_logic;
    write         : in    std_logic;
    write_address : in    unsigned(index_w(DEPTH) - 1 downto 0);
    write_data    : in    std_logic_vector(WIDTH - 1 downto 0);
    read          : in    std_logic; -- low: read_data keeps its value
    read_address  : in    unsigned(index_w(DEPTH) - 1 downto 0);
    read_data     : out   std_logic_vector(WIDTH - 1 downto 0)
  );
end entity nc_ram;

architecture rtl of nc_ram is

begin

  u_array : entity work.nc_ram_array
    generic map (
      WIDTH    => WIDTH,
      CONTENTS => init_words(INIT, NAME, DEPTH, WIDTH)
    )
    port map (
      clk           => clk,
      write         => write,
      write_address => write_address,
      write_data    => write_data,
      read          => read,
      read_address  => read_address,
      read_data     => read_data
    );

end architecture rtl;
