-- SPDX-License-Identifier: Apache-2.0
-- Learning vector quantisation: the nearest prototype by Manhattan distance, with no multiplier,
-- and learning on the chip. docs/lvq.md has the frames, the registers and the cycles.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_lvq_pkg.all;

entity nc_lvq is
  generic (
    DATA_W     : integer := 16; -- tdata, in whole bytes
    DIMENSIONS : integer := 7;  -- max features in a sample
    PROTOTYPES : integer := 8;
    WIDTH      : integer := 16; -- bits of a feature
    LANES      : integer := 3;  -- prototypes compared at a time
    LEARN      : integer := 1;  -- 0 leaves learning out
    INIT       : string  := ""; -- prefix of the init files' names; "": none
    COUNTER_W  : integer := 32  -- bits of the shell's three counters
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic; -- synchronous; it keeps the loaded model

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
    s_axil_rready  : in    std_logic
  );
end entity nc_lvq;

architecture rtl of nc_lvq is

  constant LEGAL : boolean := check_range("DATA_W", DATA_W, 8, MAX_DATA_W, 8) and
                              check_range("COUNTER_W", COUNTER_W, 4, BUS_W) and
                              check_range("DIMENSIONS", DIMENSIONS, 1, MAX_SIZE) and
                              check_range("PROTOTYPES", PROTOTYPES, 1, MAX_SIZE) and
                              check_range("WIDTH", WIDTH, 2, FIELD_W) and
                              check_range("LANES", LANES, 1, 64) and
                              check_range("LEARN", LEARN, 0, 1);

  signal bus_start   : std_logic;
  signal bus_write   : std_logic;
  signal bus_address : unsigned(WORD_ADDR_W - 1 downto 0);
  signal bus_wdata   : word_t;
  signal bus_done    : std_logic;
  signal bus_error   : std_logic;
  signal bus_rdata   : word_t;

  signal settings      : settings_t;
  signal request       : access_t;
  signal label_rdata   : label_t;
  signal feature_rdata : std_logic_vector(WIDTH - 1 downto 0);

  signal length    : unsigned(count_w(DIMENSIONS + 1) - 1 downto 0);
  signal in_valid  : std_logic;
  signal in_ready  : std_logic;
  signal in_data   : std_logic_vector(FIELD_W - 1 downto 0);
  signal in_last   : std_logic;
  signal in_status : status_t;

  signal out_valid     : std_logic;
  signal out_ready     : std_logic;
  signal out_status    : status_t;
  signal out_moved     : unsigned(1 downto 0);
  signal out_label     : label_t;
  signal out_prototype : unsigned(index_w(PROTOTYPES) - 1 downto 0);
  signal out_distance  : unsigned(distance_w(WIDTH, DIMENSIONS) - 1 downto 0);
  signal out_data      : std_logic_vector(8 * RESULT_BYTES - 1 downto 0);

begin

  length   <= resize(settings.last_dimension, length'length) + 2; -- with the label
  out_data <= std_logic_vector(resize(out_distance, 32) & resize(out_prototype, 16)) & out_label &
              std_logic_vector(resize(out_moved, 8)) & out_status;

  u_shell : entity work.nc_shell
    generic map (
      DATA_W     => DATA_W,
      COUNTER_W  => COUNTER_W,
      WORD_BYTES => FIELD_W / 8,
      MAX_LENGTH => DIMENSIONS + 1,
      OUT_BYTES  => RESULT_BYTES,
      ID         => x"4C565120",
      SIZES      => 6,
      BUILT      => (DATA_W, DIMENSIONS, PROTOTYPES, WIDTH, LANES, LEARN)
    )
    port map (
      clk            => clk,
      rst            => rst,
      s_axis_tdata   => s_axis_tdata,
      s_axis_tlast   => s_axis_tlast,
      s_axis_tvalid  => s_axis_tvalid,
      s_axis_tready  => s_axis_tready,
      m_axis_tdata   => m_axis_tdata,
      m_axis_tlast   => m_axis_tlast,
      m_axis_tvalid  => m_axis_tvalid,
      m_axis_tready  => m_axis_tready,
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
      core_ready     => '1',
      length         => length,
      in_valid       => in_valid,
      in_ready       => in_ready,
      in_data        => in_data,
      in_last        => in_last,
      in_status      => in_status,
      out_valid      => out_valid,
      out_ready      => out_ready,
      out_data       => out_data,
      out_last       => '1',
      bus_start      => bus_start,
      bus_write      => bus_write,
      bus_address    => bus_address,
      bus_wdata      => bus_wdata,
      bus_done       => bus_done,
      bus_error      => bus_error,
      bus_rdata      => bus_rdata
    );

  u_regs : entity work.nc_lvq_regs
    generic map (
      DIMENSIONS => DIMENSIONS,
      PROTOTYPES => PROTOTYPES,
      WIDTH      => WIDTH,
      LEARN      => LEARN,
      INIT       => INIT
    )
    port map (
      clk           => clk,
      rst           => rst,
      bus_start     => bus_start,
      bus_write     => bus_write,
      bus_address   => bus_address,
      bus_wdata     => bus_wdata,
      bus_done      => bus_done,
      bus_error     => bus_error,
      bus_rdata     => bus_rdata,
      settings      => settings,
      request       => request,
      label_rdata   => label_rdata,
      feature_rdata => feature_rdata
    );

  u_engine : entity work.nc_lvq_engine
    generic map (
      DIMENSIONS => DIMENSIONS,
      PROTOTYPES => PROTOTYPES,
      WIDTH      => WIDTH,
      LANES      => LANES,
      LEARN      => LEARN,
      INIT       => INIT
    )
    port map (
      clk           => clk,
      rst           => rst,
      settings      => settings,
      request       => request,
      label_rdata   => label_rdata,
      feature_rdata => feature_rdata,
      in_valid      => in_valid,
      in_ready      => in_ready,
      in_data       => in_data,
      in_last       => in_last,
      in_status     => in_status,
      out_valid     => out_valid,
      out_ready     => out_ready,
      out_status    => out_status,
      out_moved     => out_moved,
      out_label     => out_label,
      out_prototype => out_prototype,
      out_distance  => out_distance
    );

end architecture rtl;
