-- The sum of the signed values in each frame, saturated after every addition.
-- It takes a value a cycle, and offers the sum one cycle after the frame's last.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;

entity frame_sum is
  generic (
    WIDTH : positive := 8 -- bits of a value, and of the sum
  );
  port (
    aclk    : in    std_logic;
    aresetn : in    std_logic;

    s_axis_tvalid : in    std_logic;
    s_axis_tready : out   std_logic;
    s_axis_tdata  : in    std_logic_vector(WIDTH - 1 downto 0);
    s_axis_tlast  : in    std_logic;

    m_axis_tvalid : out   std_logic;
    m_axis_tready : in    std_logic;
    m_axis_tdata  : out   std_logic_vector(WIDTH - 1 downto 0)
  );
end entity frame_sum;

architecture rtl of frame_sum is

  signal sum_q     : signed(WIDTH - 1 downto 0); -- of the frame so far
  signal exact     : signed(WIDTH downto 0);
  signal limit     : signed(WIDTH - 1 downto 0); -- on the side of the exact sum
  signal saturated : signed(WIDTH - 1 downto 0);

begin

  exact <= resize(sum_q, WIDTH + 1) + signed(s_axis_tdata);

  limit(WIDTH - 1)          <= exact(WIDTH);
  limit(WIDTH - 2 downto 0) <= (others => not exact(WIDTH));

  saturated <= limit when exact(WIDTH) /= exact(WIDTH - 1) else
               exact(WIDTH - 1 downto 0);

  s_axis_tready <= not m_axis_tvalid or m_axis_tready;

  p_sum : process (aclk) is
  begin
    if rising_edge(aclk) then
      if (s_axis_tready = '1') then
        m_axis_tvalid <= s_axis_tvalid and s_axis_tlast;
        m_axis_tdata  <= std_logic_vector(saturated);
        if (s_axis_tvalid = '1') then
          sum_q <= (others => '0') when s_axis_tlast = '1' else saturated;
        end if;
      end if;
      if (aresetn = '0') then
        m_axis_tvalid <= '0';
        sum_q         <= (others => '0');
      end if;
    end if;
  end process p_sum;

end architecture rtl;
