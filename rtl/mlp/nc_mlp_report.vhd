-- SPDX-License-Identifier: Apache-2.0
-- Keeps the outputs, and sends a result, a 16-bit word every two cycles: the status and, if that is
-- good, the winner and every output.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_report is
  generic (
    OUTPUTS : positive;
    VALUE_W : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    output_valid  : in    std_logic;
    output_neuron : in    neuron_t;
    output_value  : in    signed(VALUE_W - 1 downto 0);

    start  : in    std_logic;
    status : in    status_t; -- these two are stable from start to the last word
    winner : in    neuron_t;

    out_valid : out   std_logic;
    out_ready : in    std_logic;
    out_data  : out   std_logic_vector(FIELD_W - 1 downto 0);
    out_last  : out   std_logic
  );
end entity nc_mlp_report;

architecture rtl of nc_mlp_report is

  type field_t is (none, status_field, winner_field, output_field);

  signal field_q       : field_t; -- the next to send
  signal neuron_q      : unsigned(index_w(OUTPUTS) - 1 downto 0);
  signal last_neuron_q : unsigned(neuron_q'range);
  signal written       : std_logic_vector(VALUE_W - 1 downto 0);
  signal value         : std_logic_vector(VALUE_W - 1 downto 0);

begin

  written <= std_logic_vector(output_value);

  u_outputs : entity work.nc_ram
    generic map (
      WIDTH => VALUE_W,
      DEPTH => OUTPUTS
    )
    port map (
      clk           => clk,
      write         => output_valid,
      write_address => output_neuron(neuron_q'range),
      write_data    => written,
      read          => '1',
      read_address  => neuron_q,
      read_data     => value
    );

  -- A word is loaded only after the previous one is sent, which gives the RAM its cycle.
  p_send : process (clk) is
  begin
    if rising_edge(clk) then
      if (output_valid = '1') then
        last_neuron_q <= output_neuron(neuron_q'range);
      end if;

      out_valid <= not out_ready when out_valid = '1' else to_logic(field_q /= none);
      if (start = '1') then
        field_q  <= status_field;
        neuron_q <= (others => '0');
      elsif (out_valid = '0' and field_q = status_field) then
        out_data <= std_logic_vector(resize(unsigned(status), FIELD_W));
        out_last <= to_logic(status /= STATUS_GOOD);
        field_q  <= winner_field when status = STATUS_GOOD else none;
      elsif (out_valid = '0' and field_q = winner_field) then
        out_data <= std_logic_vector(resize(winner, FIELD_W));
        field_q  <= output_field;
      elsif (out_valid = '0' and field_q = output_field) then
        out_data <= std_logic_vector(resize(signed(value), FIELD_W));
        neuron_q <= neuron_q + 1;
        if (neuron_q = last_neuron_q) then
          out_last <= '1';
          field_q  <= none;
        end if;
      end if;

      if (rst = '1') then
        field_q   <= none;
        out_valid <= '0';
      end if;
    end if;
  end process p_send;

  -- pragma translate_off
  p_contracts : process (clk) is
    variable started : std_logic_vector(status'length + winner'length - 1 downto 0);
  begin
    if rising_edge(clk) then
      if (field_q /= none and rst = '0') then
        assert status & std_logic_vector(winner) = started
          report "the result changed while it is sent";
      end if;
      if (field_q = output_field and out_valid = '0' and rst = '0') then
        assert not is_x(value)
          report "a colliding read is used";
      end if;
      if (start = '1') then
        started := status & std_logic_vector(winner);
      end if;
    end if;
  end process p_contracts;

-- pragma translate_on

end architecture rtl;
