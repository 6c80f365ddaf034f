-- SPDX-License-Identifier: Apache-2.0
-- One lane's weights: a RAM like nc_ram_array, with a read latency of 2.
--
-- A block RAM's output takes most of a cycle, which leaves no time to choose among many blocks. So a
-- deep RAM is cut into pages, and each has an output register that is zero unless its page is read.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_mlp_lane_ram is
  generic (
    WIDTH    : positive;
    CONTENTS : integer_vector -- the initial words, whose number is the depth
  );
  port (
    clk           : in    std_logic;
    write         : in    std_logic;
    write_address : in    unsigned(index_w(CONTENTS'length) - 1 downto 0);
    write_data    : in    std_logic_vector(WIDTH - 1 downto 0);
    read_address  : in    unsigned(index_w(CONTENTS'length) - 1 downto 0);
    read_data     : out   std_logic_vector(WIDTH - 1 downto 0)
  );
end entity nc_mlp_lane_ram;

architecture rtl of nc_mlp_lane_ram is

  constant MAX_PAGES : positive := 16;
  constant MIN_DEPTH : positive := 256; -- of a later page; a smaller one might become flip-flops

  -- A page is a row of 18-kbit blocks, each 2,048 x 9 or 4,096 x 4, whichever takes fewer.

  function block_depth return positive is
  begin
    if (2 * ceil_div(WIDTH, 9) <= ceil_div(WIDTH, 4)) then
      return 2048;
    end if;
    return 4096;
  end function block_depth;

  constant PAGE_W : positive := index_w(maximum(block_depth, ceil_div(CONTENTS'length, MAX_PAGES)));
  constant PAGES  : positive := ceil_div(CONTENTS'length, 2 ** PAGE_W);

  function page_words (page : natural) return integer_vector is
    constant FIRST   : natural                                := CONTENTS'low + page * 2 ** PAGE_W;
    constant COUNT   : positive                               := minimum(2 ** PAGE_W, CONTENTS'high + 1 - FIRST);
    constant PADDING : integer_vector(COUNT to MIN_DEPTH - 1) := (others => 0);
  begin
    if (page = 0 or COUNT >= MIN_DEPTH) then
      return CONTENTS(FIRST to FIRST + COUNT - 1);
    end if;
    return CONTENTS(FIRST to FIRST + COUNT - 1) & PADDING;
  end function page_words;

  function on_page (address : unsigned; page : natural) return std_logic is
  begin
    return to_logic(PAGES = 1 or shift_right(address, PAGE_W) = page);
  end function on_page;

  type words_t is array (PAGES - 1 downto 0) of std_logic_vector(read_data'range);

  signal page_data : words_t;

begin

  g_page : for page in 0 to PAGES - 1 generate
    constant WORDS      : integer_vector := page_words(page);
    constant ADDRESS_W  : positive       := index_w(WORDS'length);
    signal   page_write : std_logic;
    signal   ram_data   : std_logic_vector(read_data'range);
    signal   chosen_q   : std_logic;
    signal   data_q     : std_logic_vector(read_data'range);
  begin
    page_write      <= write and on_page(write_address, page);
    page_data(page) <= data_q;

    u_ram : entity work.nc_ram_array
      generic map (
        WIDTH    => WIDTH,
        CONTENTS => WORDS
      )
      port map (
        clk           => clk,
        write         => page_write,
        write_address => write_address(ADDRESS_W - 1 downto 0),
        write_data    => write_data,
        read          => '1',
        read_address  => read_address(ADDRESS_W - 1 downto 0),
        read_data     => ram_data
      );

    p_read : process (clk) is
    begin
      if rising_edge(clk) then
        chosen_q <= on_page(read_address, page);
        data_q   <= ram_data when chosen_q = '1' else (others => '0');
      end if;
    end process p_read;

  end generate g_page;

  p_merge : process (all) is
    variable merged : std_logic_vector(read_data'range);
  begin
    merged := (others => '0');
    for page in page_data'range loop
      merged := merged or page_data(page);
    end loop;
    read_data <= merged;
  end process p_merge;

end architecture rtl;
