-- SPDX-License-Identifier: Apache-2.0
-- Takes the targets out of a sample on its way to nc_sample_buffer, and keeps them for the same two
-- samples as that does. They follow an even label, and each is saturated to VALUE_W bits.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_targets is
  generic (
    OUTPUTS : positive;
    VALUE_W : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    settings : in    settings_t;

    in_valid     : in    std_logic;
    in_ready     : in    std_logic; -- the buffer's
    in_data      : in    std_logic_vector(FIELD_W - 1 downto 0);
    in_last      : in    std_logic;
    buffer_valid : out   std_logic; -- in_valid, but for a target that does not end its frame

    -- The sample that the buffer holds. A read takes two cycles.
    held    : in    std_logic;
    discard : in    std_logic;
    neuron  : in    neuron_t;
    target  : out   signed(VALUE_W - 1 downto 0)
  );
end entity nc_mlp_targets;

architecture rtl of nc_mlp_targets is

  constant NEURON_W : positive := index_w(OUTPUTS);

  signal started_q    : std_logic; -- the label has arrived
  signal filling_q    : std_logic; -- the next word is a target
  signal neuron_q     : unsigned(NEURON_W - 1 downto 0);
  signal write_half_q : std_logic;
  signal read_half_q  : std_logic;
  signal fetched_q    : std_logic; -- read_data is of a held sample

  signal write         : std_logic;
  signal write_address : unsigned(NEURON_W downto 0);
  signal write_data    : std_logic_vector(VALUE_W - 1 downto 0);
  signal read_address  : unsigned(NEURON_W downto 0);
  signal read_data     : std_logic_vector(VALUE_W - 1 downto 0);

begin

  buffer_valid <= in_valid and (in_last or not filling_q);

  p_fill : process (clk) is
  begin
    if rising_edge(clk) then
      if (in_valid = '1' and in_ready = '1') then
        started_q <= not in_last;
        neuron_q  <= increment(neuron_q) when started_q = '1' else (others => '0');
        if (in_last = '1') then
          filling_q    <= '0';
          write_half_q <= not write_half_q;
        elsif (started_q = '0') then
          filling_q <= settings.targets and not in_data(0);
        elsif (neuron_q = settings.last_output(neuron_q'range)) then
          filling_q <= '0';
        end if;
      end if;
      if (discard = '1') then
        read_half_q <= not read_half_q;
      end if;

      -- With no sample held, a read may collide with a write.
      fetched_q <= held;
      if (fetched_q = '1') then
        target <= signed(read_data);
      end if;

      if (rst = '1') then
        started_q    <= '0';
        filling_q    <= '0';
        write_half_q <= '0';
        read_half_q  <= '0';
      end if;
    end if;
  end process p_fill;

  write         <= in_valid and in_ready and filling_q;
  write_address <= write_half_q & neuron_q;
  write_data    <= std_logic_vector(saturate(signed(in_data), VALUE_W));
  read_address  <= read_half_q & neuron(NEURON_W - 1 downto 0);

  u_targets : entity work.nc_ram
    generic map (
      WIDTH => VALUE_W,
      DEPTH => 2 * 2 ** NEURON_W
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
