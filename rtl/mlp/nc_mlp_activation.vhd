-- A neuron's value and slope, from its pre-activation z. Latency 2.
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

  signal activation_q : activation_t;
  signal z_q          : signed(z'range);
  signal size_q       : unsigned(z'range);

begin

  p_activate : process (clk) is
    variable size : unsigned(z'range); -- of the value; its sign is that of z
  begin
    if rising_edge(clk) then
      activation_q <= activation;
      z_q          <= z;
      size_q       <= unsigned(-z) when z(z'high) = '1' else unsigned(z);

      size  := to_unsigned(ONE, size'length);
      slope <= (others => '0') when activation_q = STEP else FLAT;
      if (activation_q = RAMP and size_q < ONE) then
        size  := size_q;
        slope <= (others => '0');
      elsif (activation_q = SIGMOID) then
        for i in ENDS'reverse_range loop
          if (size_q < ENDS(i) * ONE) then
            size  := shift_right(size_q + (2 ** (i - 1) + OFFSETS(i) * ONE / 16 * 2 ** i), i);
            slope <= to_unsigned(i, slope'length);
          end if;
        end loop;
      end if;
      value <= -signed(size) when z_q(z'high) = '1' else signed(size);

      if (activation_q = LINEAR or (activation_q = RELU and z_q(z'high) = '0' and size_q /= 0)) then
        value <= z_q;
        slope <= (others => '0');
      elsif (activation_q = RELU) then
        value <= (others => '0');
      end if;
    end if;
  end process p_activate;

end architecture rtl;
