-- SPDX-License-Identifier: Apache-2.0
-- A neuron's value and slope, from its pre-activation z. Latency 3.
--
--   ramp      z, held within -1 and 1
--   sigmoid   odd, and straight between (0, 0), (1, 1/2), (2, 3/4), (3, 7/8) and (5, 1)
--   step      1 from z = 0 up, else -1; it learns as if its slope were 1
--   ReLU      z above 0, else 0
--   linear    z

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_activation is
  generic (
    VALUE_FRAC : positive
  );
  port (
    clk        : in    std_logic;
    activation : in    activation_t;
    z          : in    signed(VALUE_INT + VALUE_FRAC - 1 downto 0);
    value      : out   signed(VALUE_INT + VALUE_FRAC - 1 downto 0);
    slope      : out   slope_t
  );
end entity nc_mlp_activation;

architecture rtl of nc_mlp_activation is

  constant ONE : positive := 2 ** VALUE_FRAC;

  -- The sigmoid's segment i has the slope 2^-i. Where each ends, and its value at 0 in sixteenths.
  constant ENDS    : integer_vector(1 to 4) := (1, 2, 3, 5);
  constant OFFSETS : integer_vector(1 to 4) := (0, 4, 8, 11);

  -- Each activation is computed on the magnitude of z, and its value then takes the sign of z.
  signal activation_q : activation_t;
  signal negative_q   : std_logic;
  signal magnitude_q  : unsigned(z'range);

  signal shaped_negative_q  : std_logic;
  signal shaped_magnitude_q : unsigned(z'range);
  signal shaped_slope_q     : slope_t;

begin

  p_activate : process (clk) is
  begin
    if rising_edge(clk) then
      activation_q <= activation;
      negative_q   <= z(z'high);
      magnitude_q  <= unsigned(-z) when z(z'high) = '1' else unsigned(z);

      shaped_negative_q  <= negative_q;
      shaped_magnitude_q <= to_unsigned(ONE, z'length);
      shaped_slope_q     <= (others => '0') when activation_q = STEP else FLAT;
      if (activation_q = RELU and (negative_q = '1' or magnitude_q = 0)) then
        shaped_magnitude_q <= (others => '0');
      elsif (activation_q = RELU or activation_q = LINEAR or
             (activation_q = RAMP and at_most(magnitude_q, ONE - 1))) then
        shaped_magnitude_q <= magnitude_q;
        shaped_slope_q     <= (others => '0');
      elsif (activation_q = SIGMOID) then
        for i in ENDS'reverse_range loop
          if (at_most(magnitude_q, ENDS(i) * ONE - 1)) then
            shaped_magnitude_q <= shift_right(magnitude_q + (2 ** (i - 1) + OFFSETS(i) * ONE / 16 * 2 ** i), i);
            shaped_slope_q     <= to_unsigned(i, slope'length);
          end if;
        end loop;
      end if;

      value <= -signed(shaped_magnitude_q) when shaped_negative_q = '1' else signed(shaped_magnitude_q);
      slope <= shaped_slope_q;
    end if;
  end process p_activate;

end architecture rtl;
