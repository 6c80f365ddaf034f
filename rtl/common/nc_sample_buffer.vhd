-- SPDX-License-Identifier: Apache-2.0
-- Double buffer for samples, so that the next streams in while an engine works on this one.
-- A sample is a label and then its features, each of which is saturated to WIDTH bits.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_sample_buffer is
  generic (
    FEATURES : positive;
    WIDTH    : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    in_valid  : in    std_logic;
    in_ready  : out   std_logic;
    in_data   : in    std_logic_vector(FIELD_W - 1 downto 0);
    in_last   : in    std_logic;
    in_status : in    status_t; -- with in_last

    -- The older sample, while `held` is high. A read takes one cycle.
    held        : out   std_logic;
    held_label  : out   label_t;
    held_status : out   status_t;
    index       : in    unsigned(index_w(FEATURES) - 1 downto 0);
    feature     : out   signed(WIDTH - 1 downto 0);
    discard     : in    std_logic -- with the last read of it, or later
  );
end entity nc_sample_buffer;

architecture rtl of nc_sample_buffer is

  signal half_q    : std_logic; -- the RAM half that holds the older sample
  signal arrived_q : std_logic; -- the newer sample is complete
  signal started_q : std_logic; -- its label has arrived
  signal label_q   : label_t;
  signal status_q  : status_t;
  signal index_q   : unsigned(index'range);

  signal write         : std_logic;
  signal write_address : unsigned(index'length downto 0);
  signal write_data    : std_logic_vector(WIDTH - 1 downto 0);
  signal read_address  : unsigned(index'length downto 0);
  signal read_data     : std_logic_vector(WIDTH - 1 downto 0);

begin

  in_ready <= not arrived_q;

  p_fill : process (clk) is
  begin
    if rising_edge(clk) then
      if (in_valid = '1' and in_ready = '1') then
        if (started_q = '0') then
          label_q <= in_data;
        end if;
        index_q   <= increment(index_q) when started_q = '1' else (others => '0');
        started_q <= not in_last;
        arrived_q <= in_last;
        status_q  <= in_status;
      end if;
      if (held = '0' or discard = '1') then
        held        <= arrived_q;
        held_label  <= label_q;
        held_status <= status_q;
        if (arrived_q = '1') then
          half_q    <= not half_q;
          arrived_q <= '0';
        end if;
      end if;
      if (rst = '1') then
        half_q    <= '0';
        arrived_q <= '0';
        started_q <= '0';
        held      <= '0';
      end if;
    end if;
  end process p_fill;

  write         <= in_valid and in_ready and started_q;
  write_address <= (not half_q) & index_q;
  write_data    <= std_logic_vector(saturate(signed(in_data), WIDTH));
  read_address  <= half_q & index;
  feature       <= signed(read_data);

  u_features : entity work.nc_ram
    generic map (
      WIDTH => WIDTH,
      DEPTH => 2 * 2 ** index'length
    )
    port map (
      clk           => clk,
      write         => write,
      write_address => write_address,
      write_data    => write_data,
      read          => '1',
      read_address  => read_address,
      read_data     => read_data
    );

end architecture rtl;
