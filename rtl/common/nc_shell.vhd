-- SPDX-License-Identifier: Apache-2.0
-- The ports and registers that every core has. It converts samples to words and results to beats,
-- and leaves no combinational path from an input to an output.
--
-- The core is busy from the first beat of a sample to the last beat of its result. The shell
-- keeps samples and the core's own addresses apart: an access to a busy core is refused with
-- SLVERR, and no sample starts during an access. So a core's memories need no arbiter.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_shell is
  generic (
    DATA_W         : positive;
    COUNTER_W      : positive;
    WORD_BYTES     : positive;      -- of a word that the engine takes
    MAX_LENGTH     : positive;      -- of a sample, in those words
    LENGTHS        : positive := 1; -- see nc_frame_in
    OUT_BYTES      : positive;      -- of a word of the engine's results
    ENGINE_SAMPLES : positive := 8; -- the most that the engine holds at once
    SIZES          : positive;
    ID             : word_t;        -- four ASCII letters
    BUILT          : integer_vector -- SIZES of the core's generics
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    s_axis_tdata  : in    std_logic_vector(DATA_W - 1 downto 0);
    s_axis_tlast  : in    std_logic;
    s_axis_tvalid : in    std_logic;
    s_axis_tready : out   std_logic;

    m_axis_tdata  : out   std_logic_vector(DATA_W - 1 downto 0);
    m_axis_tlast  : out   std_logic;
    m_axis_tvalid : out   std_logic;
    m_axis_tready : in    std_logic;

    s_axil_awaddr  : in    std_logic_vector(ADDR_W - 1 downto 0);
    s_axil_awvalid : in    std_logic;
    s_axil_awready : out   std_logic;
    s_axil_wdata   : in    std_logic_vector(BUS_W - 1 downto 0);
    s_axil_wstrb   : in    std_logic_vector(BUS_W / 8 - 1 downto 0);
    s_axil_wvalid  : in    std_logic;
    s_axil_wready  : out   std_logic;
    s_axil_bresp   : out   std_logic_vector(1 downto 0);
    s_axil_bvalid  : out   std_logic;
    s_axil_bready  : in    std_logic;
    s_axil_araddr  : in    std_logic_vector(ADDR_W - 1 downto 0);
    s_axil_arvalid : in    std_logic;
    s_axil_arready : out   std_logic;
    s_axil_rdata   : out   std_logic_vector(BUS_W - 1 downto 0);
    s_axil_rresp   : out   std_logic_vector(1 downto 0);
    s_axil_rvalid  : out   std_logic;
    s_axil_rready  : in    std_logic;

    core_ready : in    std_logic; -- low: start no sample yet

    -- Samples, as nc_frame_in gives them.
    length    : in    unsigned(LENGTHS * count_w(MAX_LENGTH) - 1 downto 0);
    in_valid  : out   std_logic;
    in_ready  : in    std_logic;
    in_data   : out   std_logic_vector(8 * WORD_BYTES - 1 downto 0);
    in_last   : out   std_logic;
    in_status : out   status_t;

    out_valid : in    std_logic;
    out_ready : out   std_logic;
    out_data  : in    std_logic_vector(8 * OUT_BYTES - 1 downto 0);
    out_last  : in    std_logic;

    -- Accesses to the core's own addresses, as nc_axil_slave gives them.
    bus_start   : out   std_logic;
    bus_write   : out   std_logic;
    bus_address : out   unsigned(WORD_ADDR_W - 1 downto 0);
    bus_wdata   : out   word_t;
    bus_done    : in    std_logic;
    bus_error   : in    std_logic;
    bus_rdata   : in    word_t
  );
end entity nc_shell;

architecture rtl of nc_shell is

  -- A frame in each register of the two slices and of nc_frame_in, and one in each gearbox.
  constant MAX_IN_FLIGHT : positive := ENGINE_SAMPLES + 7;

  signal sample_valid : std_logic;
  signal sample_ready : std_logic;
  signal sample_data  : std_logic_vector(DATA_W - 1 downto 0);
  signal sample_last  : std_logic;
  signal result_valid : std_logic;
  signal result_ready : std_logic;
  signal result_data  : std_logic_vector(DATA_W - 1 downto 0);
  signal result_last  : std_logic;

  signal open_q        : std_logic; -- a new sample may start
  signal mid_sample_q  : std_logic;
  signal mid_result_q  : std_logic;
  signal in_flight_q   : unsigned(count_w(MAX_IN_FLIGHT) - 1 downto 0);
  signal busy          : std_logic;
  signal admit         : std_logic;
  signal offered       : std_logic;
  signal slice_ready   : std_logic;
  signal sample_in     : std_logic_vector(DATA_W downto 0);
  signal sample_out    : std_logic_vector(DATA_W downto 0);
  signal result_in     : std_logic_vector(DATA_W downto 0);
  signal result_out    : std_logic_vector(DATA_W downto 0);
  signal result_starts : std_logic;

  signal active     : std_logic;
  signal start      : std_logic;
  signal done       : std_logic;
  signal error      : std_logic;
  signal rdata      : word_t;
  signal for_core   : std_logic;
  signal hold       : std_logic;
  signal regs_start : std_logic;
  signal regs_done  : std_logic;
  signal regs_error : std_logic;
  signal regs_rdata : word_t;
  signal claim_q    : std_logic; -- an access to the core, a cycle late: now busy can no longer rise
  signal refused_q  : std_logic;

begin

  admit         <= open_q or mid_sample_q;
  offered       <= s_axis_tvalid and admit;
  s_axis_tready <= slice_ready and admit;
  busy          <= to_logic(in_flight_q /= 0);

  sample_in     <= s_axis_tlast & s_axis_tdata;
  sample_last   <= sample_out(DATA_W);
  sample_data   <= sample_out(sample_data'range);
  result_in     <= result_last & result_data;
  m_axis_tlast  <= result_out(DATA_W);
  m_axis_tdata  <= result_out(m_axis_tdata'range);
  result_starts <= m_axis_tvalid and m_axis_tready and not mid_result_q;

  u_sample_slice : entity work.nc_skid
    generic map (
      WIDTH => DATA_W + 1
    )
    port map (
      clk       => clk,
      rst       => rst,
      in_valid  => offered,
      in_ready  => slice_ready,
      in_data   => sample_in,
      out_valid => sample_valid,
      out_ready => sample_ready,
      out_data  => sample_out
    );

  u_frame_in : entity work.nc_frame_in
    generic map (
      BEAT_BYTES => DATA_W / 8,
      WORD_BYTES => WORD_BYTES,
      MAX_LENGTH => MAX_LENGTH,
      LENGTHS    => LENGTHS
    )
    port map (
      clk        => clk,
      rst        => rst,
      length     => length,
      in_valid   => sample_valid,
      in_ready   => sample_ready,
      in_data    => sample_data,
      in_last    => sample_last,
      out_valid  => in_valid,
      out_ready  => in_ready,
      out_data   => in_data,
      out_last   => in_last,
      out_status => in_status
    );

  u_frame_out : entity work.nc_gearbox
    generic map (
      IN_BYTES  => OUT_BYTES,
      OUT_BYTES => DATA_W / 8
    )
    port map (
      clk       => clk,
      rst       => rst,
      in_valid  => out_valid,
      in_ready  => out_ready,
      in_data   => out_data,
      in_last   => out_last,
      out_valid => result_valid,
      out_ready => result_ready,
      out_data  => result_data,
      out_last  => result_last
    );

  u_result_slice : entity work.nc_skid
    generic map (
      WIDTH => DATA_W + 1
    )
    port map (
      clk       => clk,
      rst       => rst,
      in_valid  => result_valid,
      in_ready  => result_ready,
      in_data   => result_in,
      out_valid => m_axis_tvalid,
      out_ready => m_axis_tready,
      out_data  => result_out
    );

  for_core   <= to_logic(bus_address(WORD_ADDR_W - 1 downto SHELL_ADDR_W) /= 0);
  regs_start <= start and not for_core;
  done       <= regs_done or bus_done or refused_q;
  error      <= regs_error when regs_done = '1' else
                refused_q or bus_error;
  rdata      <= regs_rdata when regs_done = '1' else
                bus_rdata;

  u_slave : entity work.nc_axil_slave
    port map (
      clk            => clk,
      rst            => rst,
      s_axil_awaddr  => s_axil_awaddr,
      s_axil_awvalid => s_axil_awvalid,
      s_axil_awready => s_axil_awready,
      s_axil_wdata   => s_axil_wdata,
      s_axil_wstrb   => s_axil_wstrb,
      s_axil_wvalid  => s_axil_wvalid,
      s_axil_wready  => s_axil_wready,
      s_axil_bresp   => s_axil_bresp,
      s_axil_bvalid  => s_axil_bvalid,
      s_axil_bready  => s_axil_bready,
      s_axil_araddr  => s_axil_araddr,
      s_axil_arvalid => s_axil_arvalid,
      s_axil_arready => s_axil_arready,
      s_axil_rdata   => s_axil_rdata,
      s_axil_rresp   => s_axil_rresp,
      s_axil_rvalid  => s_axil_rvalid,
      s_axil_rready  => s_axil_rready,
      active         => active,
      start          => start,
      write          => bus_write,
      address        => bus_address,
      wdata          => bus_wdata,
      done           => done,
      error          => error,
      rdata          => rdata
    );

  u_regs : entity work.nc_shell_regs
    generic map (
      COUNTER_W => COUNTER_W,
      ID        => ID,
      SIZES     => SIZES,
      BUILT     => BUILT
    )
    port map (
      clk           => clk,
      rst           => rst,
      start         => regs_start,
      write         => bus_write,
      address       => bus_address(SHELL_ADDR_W - 1 downto 0),
      wdata         => bus_wdata,
      done          => regs_done,
      error         => regs_error,
      rdata         => regs_rdata,
      hold          => hold,
      busy          => busy,
      refused       => refused_q,
      result        => result_starts,
      result_errors => result_out(STATUS_ERRORS - 1 downto 0)
    );

  p_gate : process (clk) is
    variable entered : std_logic;
    variable left    : std_logic;
  begin
    if rising_edge(clk) then
      open_q  <= core_ready and not (hold or (active and for_core));
      entered := s_axis_tvalid and s_axis_tready and not mid_sample_q;
      left    := m_axis_tvalid and m_axis_tready and m_axis_tlast;
      if (s_axis_tvalid = '1' and s_axis_tready = '1') then
        mid_sample_q <= not s_axis_tlast;
      end if;
      if (m_axis_tvalid = '1' and m_axis_tready = '1') then
        mid_result_q <= not m_axis_tlast;
      end if;
      if (entered /= left) then
        in_flight_q <= in_flight_q + 1 when entered = '1' else in_flight_q - 1;
      end if;

      claim_q   <= start and for_core;
      bus_start <= claim_q and not busy;
      refused_q <= claim_q and busy;

      if (rst = '1') then
        open_q       <= '0';
        mid_sample_q <= '0';
        mid_result_q <= '0';
        in_flight_q  <= (others => '0');
        claim_q      <= '0';
        bus_start    <= '0';
        refused_q    <= '0';
      end if;
    end if;
  end process p_gate;

  -- pragma translate_off
  p_contracts : process (clk) is
  begin
    if rising_edge(clk) then
      if (m_axis_tvalid = '1' and m_axis_tready = '1' and m_axis_tlast = '1' and rst = '0') then
        assert busy = '1'
          report "a result with no sample inside";
      elsif (s_axis_tvalid = '1' and s_axis_tready = '1' and mid_sample_q = '0' and rst = '0') then
        assert in_flight_q /= MAX_IN_FLIGHT
          report "the engine holds more than ENGINE_SAMPLES";
      end if;
    end if;
  end process p_contracts;

-- pragma translate_on

end architecture rtl;
