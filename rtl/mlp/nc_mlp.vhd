-- SPDX-License-Identifier: Apache-2.0
-- A multilayer perceptron with backpropagation on the chip.
-- docs/mlp.md has the frames, the registers and the cycles.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp is
  generic (
    DATA_W     : integer := 16; -- tdata, in whole bytes
    INPUTS     : integer := 24; -- max features in a sample
    HIDDEN     : integer := 6;  -- max neurons in a hidden layer
    OUTPUTS    : integer := 3;
    LAYERS     : integer := 3;  -- max layers of weights
    LANES      : integer := 4;  -- multipliers
    WEIGHT_W   : integer := 16; -- bits of a weight, which spans -8 to 8
    VALUE_FRAC : integer := 7;  -- fraction bits of a feature or a neuron's value
    INIT       : string  := ""; -- prefix of the init files' names; "": none
    COUNTER_W  : integer := 32; -- bits of the shell's three counters
    TARGETS    : integer := 0;  -- 1: a training sample may have targets
    LEARN      : integer := 1   -- 0 leaves learning out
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
end entity nc_mlp;

architecture rtl of nc_mlp is

  constant LEGAL : boolean := check_range("DATA_W", DATA_W, 8, MAX_DATA_W, 8) and
                              check_range("COUNTER_W", COUNTER_W, 4, BUS_W) and
                              check_range("INPUTS", INPUTS, 1, MAX_COLUMNS - 1) and
                              check_range("HIDDEN", HIDDEN, 1, MAX_NEURONS) and
                              check_range("OUTPUTS", OUTPUTS, 1, MAX_NEURONS) and
                              check_range("LAYERS", LAYERS, 1, MAX_LAYERS) and
                              check_range("LANES", LANES, 1, 64) and
                              check_range("WEIGHT_W", WEIGHT_W, 12, 20) and
                              check_range("VALUE_FRAC", VALUE_FRAC, 4, 8) and
                              check_range("TARGETS", TARGETS, 0, 1) and
                              check_range("LEARN", LEARN, 0, 1);

  constant SIZES : sizes_t := (INPUTS, HIDDEN, OUTPUTS, LAYERS, LANES, TARGETS, LEARN);

  constant MAX_LENGTH : positive := 1 + TARGETS * OUTPUTS + INPUTS;

  signal bus_start   : std_logic;
  signal bus_write   : std_logic;
  signal bus_address : unsigned(WORD_ADDR_W - 1 downto 0);
  signal bus_wdata   : word_t;
  signal bus_done    : std_logic;
  signal bus_error   : std_logic;
  signal bus_rdata   : word_t;

  signal settings : settings_t;
  signal request  : access_t;
  signal rdata    : std_logic_vector(WEIGHT_W - 1 downto 0);

  signal length_q  : unsigned(count_w(MAX_LENGTH) - 1 downto 0);
  signal lengths   : unsigned((1 + TARGETS) * length_q'length - 1 downto 0);
  signal in_valid  : std_logic;
  signal in_ready  : std_logic;
  signal in_data   : std_logic_vector(FIELD_W - 1 downto 0);
  signal in_last   : std_logic;
  signal in_status : status_t;

  signal out_valid : std_logic;
  signal out_ready : std_logic;
  signal out_data  : std_logic_vector(FIELD_W - 1 downto 0);
  signal out_last  : std_logic;

begin

  p_length : process (clk) is
  begin
    if rising_edge(clk) then
      length_q <= resize(settings.inputs, length_q'length) + 1; -- with the label
    end if;
  end process p_length;

  g_lengths : if TARGETS = 1 generate
    signal even_length_q : unsigned(length_q'range); -- of a sample whose label is even
  begin
    lengths <= even_length_q & length_q;

    p_even_length : process (clk) is
    begin
      if rising_edge(clk) then
        even_length_q <= length_q + resize(settings.last_output, length_q'length) + 1
                         when settings.targets = '1' and settings.fits = '1' else
                         length_q;
      end if;
    end process p_even_length;

  else generate
    lengths <= length_q;
  end generate g_lengths;

  u_shell : entity work.nc_shell
    generic map (
      DATA_W     => DATA_W,
      COUNTER_W  => COUNTER_W,
      WORD_BYTES => FIELD_W / 8,
      MAX_LENGTH => MAX_LENGTH,
      LENGTHS    => 1 + TARGETS,
      OUT_BYTES  => FIELD_W / 8,
      ID         => x"4D4C5020",
      SIZES      => 10,
      BUILT      => (DATA_W, INPUTS, HIDDEN, OUTPUTS, LAYERS, LANES, WEIGHT_W, VALUE_FRAC, TARGETS, LEARN)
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
      length         => lengths,
      in_valid       => in_valid,
      in_ready       => in_ready,
      in_data        => in_data,
      in_last        => in_last,
      in_status      => in_status,
      out_valid      => out_valid,
      out_ready      => out_ready,
      out_data       => out_data,
      out_last       => out_last,
      bus_start      => bus_start,
      bus_write      => bus_write,
      bus_address    => bus_address,
      bus_wdata      => bus_wdata,
      bus_done       => bus_done,
      bus_error      => bus_error,
      bus_rdata      => bus_rdata
    );

  u_regs : entity work.nc_mlp_regs
    generic map (
      SIZES    => SIZES,
      WEIGHT_W => WEIGHT_W,
      INIT     => INIT
    )
    port map (
      clk         => clk,
      rst         => rst,
      bus_start   => bus_start,
      bus_write   => bus_write,
      bus_address => bus_address,
      bus_wdata   => bus_wdata,
      bus_done    => bus_done,
      bus_error   => bus_error,
      bus_rdata   => bus_rdata,
      settings    => settings,
      request     => request,
      rdata       => rdata
    );

  u_engine : entity work.nc_mlp_engine
    generic map (
      SIZES      => SIZES,
      WEIGHT_W   => WEIGHT_W,
      VALUE_FRAC => VALUE_FRAC,
      INIT       => INIT
    )
    port map (
      clk       => clk,
      rst       => rst,
      settings  => settings,
      request   => request,
      rdata     => rdata,
      in_valid  => in_valid,
      in_ready  => in_ready,
      in_data   => in_data,
      in_last   => in_last,
      in_status => in_status,
      out_valid => out_valid,
      out_ready => out_ready,
      out_data  => out_data,
      out_last  => out_last
    );

end architecture rtl;
