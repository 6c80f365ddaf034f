-- SPDX-License-Identifier: Apache-2.0
-- LVQ on plain valid/ready streams: 16-bit words in, and a whole result out. The next sample streams
-- in while this one is classified, and its scan follows with no gap. After a training
-- sample, both its result and the next scan wait for the prototype update.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_lvq_pkg.all;

entity nc_lvq_engine is
  generic (
    DIMENSIONS : integer := 7;  -- max features in a sample
    PROTOTYPES : integer := 8;
    WIDTH      : integer := 16; -- bits of a feature
    LANES      : integer := 3;  -- prototypes compared at a time
    LEARN      : integer := 1;  -- 0 leaves learning out
    INIT       : string  := ""  -- prefix of the init files' names; "": none
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    -- These change only while no sample is inside. Each memory answers within READ_CYCLES.
    settings      : in    settings_t;
    request       : in    access_t;
    label_rdata   : out   label_t;
    feature_rdata : out   std_logic_vector(WIDTH - 1 downto 0);

    -- A label, then the features.
    in_valid  : in    std_logic;
    in_ready  : out   std_logic;
    in_data   : in    std_logic_vector(FIELD_W - 1 downto 0);
    in_last   : in    std_logic;
    in_status : in    status_t; -- with in_last

    -- The other fields are zero unless the status is good.
    out_valid     : out   std_logic;
    out_ready     : in    std_logic;
    out_status    : out   status_t;
    out_moved     : out   unsigned(1 downto 0); -- prototypes that the update moved
    out_label     : out   label_t;
    out_prototype : out   unsigned(index_w(PROTOTYPES) - 1 downto 0);
    out_distance  : out   unsigned(distance_w(WIDTH, DIMENSIONS) - 1 downto 0)
  );
end entity nc_lvq_engine;

architecture rtl of nc_lvq_engine is

  constant ADDRESS_W : positive := index_w(ceil_div(PROTOTYPES, LANES) * DIMENSIONS);

  subtype dimension_t is unsigned(index_w(DIMENSIONS) - 1 downto 0);

  subtype prototype_t is unsigned(out_prototype'range);

  subtype distance_t is unsigned(out_distance'range);

  subtype tag_t is unsigned(FIELD_W + prototype_t'length - 1 downto 0); -- a label and a prototype

  signal held          : std_logic;
  signal held_label    : label_t;
  signal held_status   : status_t;
  signal train         : std_logic;
  signal discard       : std_logic;
  signal feature_index : dimension_t;
  signal feature       : signed(WIDTH - 1 downto 0);
  signal feature_q     : signed(WIDTH - 1 downto 0);

  signal pending_q      : std_logic; -- a result is pending, from the end of its scan until it is sent
  signal updating_q     : std_logic;
  signal status_q       : status_t;
  signal scan           : std_logic;
  signal may_end        : std_logic;
  signal scanned        : std_logic;
  signal scan_dimension : dimension_t;
  signal scan_address   : unsigned(ADDRESS_W - 1 downto 0);
  signal scan_features  : std_logic_vector(LANES * WIDTH - 1 downto 0);

  signal summed_valid     : std_logic;
  signal summed_prototype : prototype_t;
  signal summed_distance  : distance_t;
  signal summed_last      : std_logic;
  signal label_address    : prototype_t;

  -- A prototype with its label, two cycles after its distance.
  signal valid_at              : std_logic_vector(2 downto 1);
  signal last_at               : std_logic_vector(3 downto 1);
  signal looked_up_prototype_q : prototype_t;
  signal looked_up_distance_q  : distance_t;
  signal candidate_first_q     : std_logic;
  signal candidate_right_q     : std_logic;
  signal candidate_tag_q       : tag_t;
  signal candidate_distance_q  : distance_t;

  signal winner_tag      : tag_t;
  signal winner_distance : distance_t;

  signal update_start           : std_logic;
  signal update_done            : std_logic;
  signal moved                  : unsigned(out_moved'range);
  signal update_prototype       : prototype_t;
  signal update_read_dimension  : dimension_t;
  signal update_write           : std_logic;
  signal update_write_dimension : dimension_t;
  signal update_wdata           : signed(WIDTH - 1 downto 0);

  signal entry_select          : std_logic;
  signal entry_prototype       : prototype_t;
  signal entry_read_dimension  : dimension_t;
  signal entry_feature         : signed(WIDTH - 1 downto 0);
  signal entry_write           : std_logic;
  signal entry_write_dimension : dimension_t;
  signal entry_wdata           : std_logic_vector(WIDTH - 1 downto 0);

begin

  train        <= settings.learning and to_logic(LEARN = 1 and held_label /= NO_LABEL and held_status = STATUS_GOOD);
  scan         <= held and not updating_q;
  may_end      <= not pending_q;
  discard      <= (scanned and not train) or update_done;
  update_start <= last_at(3) and updating_q;

  p_control : process (clk) is
  begin
    if rising_edge(clk) then
      feature_q <= feature;

      valid_at              <= valid_at(1) & summed_valid;
      last_at               <= last_at(2 downto 1) & summed_last;
      looked_up_prototype_q <= summed_prototype;
      looked_up_distance_q  <= summed_distance;
      candidate_first_q     <= to_logic(looked_up_prototype_q = 0);
      candidate_right_q     <= to_logic(label_rdata = held_label);
      candidate_tag_q       <= unsigned(label_rdata) & looked_up_prototype_q;
      candidate_distance_q  <= looked_up_distance_q;

      if (scanned = '1') then
        pending_q  <= '1';
        updating_q <= train;
        status_q   <= held_status when settings.fits = '1' else STATUS_NO_MODEL;
      end if;
      if (last_at(3) = '1') then
        out_valid     <= not updating_q;
        out_moved     <= (others => '0');
        out_label     <= std_logic_vector(winner_tag(tag_t'high downto prototype_t'length));
        out_prototype <= winner_tag(prototype_t'range);
        out_distance  <= winner_distance;
        if (status_q /= STATUS_GOOD) then
          out_label     <= (others => '0');
          out_prototype <= (others => '0');
          out_distance  <= (others => '0');
        end if;
      end if;
      if (update_done = '1') then
        updating_q <= '0';
        out_valid  <= '1';
        out_moved  <= moved;
      end if;
      if ((out_valid = '1' and out_ready = '1') or rst = '1') then
        pending_q <= '0';
        out_valid <= '0';
      end if;
      if (rst = '1') then
        updating_q <= '0';
        last_at    <= (others => '0');
      end if;
    end if;
  end process p_control;

  out_status <= status_q;

  feature_index <= update_read_dimension when updating_q = '1' else
                   scan_dimension;

  u_samples : entity work.nc_sample_buffer
    generic map (
      FEATURES => DIMENSIONS,
      WIDTH    => WIDTH
    )
    port map (
      clk         => clk,
      rst         => rst,
      in_valid    => in_valid,
      in_ready    => in_ready,
      in_data     => in_data,
      in_last     => in_last,
      in_status   => in_status,
      held        => held,
      held_label  => held_label,
      held_status => held_status,
      index       => feature_index,
      feature     => feature,
      discard     => discard
    );

  entry_select          <= request.active or updating_q;
  entry_write           <= request.feature_write or update_write;
  entry_prototype       <= update_prototype when updating_q = '1' else
                           request.prototype(prototype_t'range);
  entry_read_dimension  <= update_read_dimension when updating_q = '1' else
                           request.dimension(dimension_t'range);
  entry_write_dimension <= update_write_dimension when updating_q = '1' else
                           request.dimension(dimension_t'range);
  entry_wdata           <= std_logic_vector(update_wdata) when updating_q = '1' else
                           request.wdata(entry_wdata'range);
  entry_feature         <= signed(feature_rdata);

  u_prototypes : entity work.nc_lvq_prototypes
    generic map (
      DIMENSIONS => DIMENSIONS,
      PROTOTYPES => PROTOTYPES,
      WIDTH      => WIDTH,
      LANES      => LANES,
      ADDRESS_W  => ADDRESS_W,
      INIT       => INIT
    )
    port map (
      clk                   => clk,
      scan_address          => scan_address,
      scan_features         => scan_features,
      entry_select          => entry_select,
      entry_prototype       => entry_prototype,
      entry_read_dimension  => entry_read_dimension,
      entry_rdata           => feature_rdata,
      entry_write           => entry_write,
      entry_write_dimension => entry_write_dimension,
      entry_wdata           => entry_wdata
    );

  u_distances : entity work.nc_lvq_distances
    generic map (
      DIMENSIONS => DIMENSIONS,
      PROTOTYPES => PROTOTYPES,
      WIDTH      => WIDTH,
      LANES      => LANES,
      ADDRESS_W  => ADDRESS_W
    )
    port map (
      clk            => clk,
      rst            => rst,
      last_dimension => settings.last_dimension(dimension_t'range),
      last_prototype => settings.last_prototype(prototype_t'range),
      scan           => scan,
      may_end        => may_end,
      scanned        => scanned,
      dimension      => scan_dimension,
      sample_feature => feature_q,
      address        => scan_address,
      features       => scan_features,
      out_valid      => summed_valid,
      out_prototype  => summed_prototype,
      out_distance   => summed_distance,
      out_last       => summed_last
    );

  label_address <= request.prototype(prototype_t'range) when request.active = '1' else
                   summed_prototype;

  u_labels : entity work.nc_ram
    generic map (
      WIDTH => FIELD_W,
      DEPTH => PROTOTYPES,
      INIT  => INIT,
      NAME  => "labels"
    )
    port map (
      clk           => clk,
      write         => request.label_write,
      write_address => request.prototype(prototype_t'range),
      write_data    => request.wdata,
      read          => '1',
      read_address  => label_address,
      read_data     => label_rdata
    );

  u_winner : entity work.nc_lvq_nearest
    generic map (
      DISTANCE_W => distance_t'length,
      TAG_W      => tag_t'length
    )
    port map (
      clk         => clk,
      in_valid    => valid_at(2),
      in_first    => candidate_first_q,
      in_eligible => '1',
      in_distance => candidate_distance_q,
      in_tag      => candidate_tag_q,
      found       => open,
      distance    => winner_distance,
      tag         => winner_tag
    );

  g_learn : if LEARN = 1 generate

    u_update : entity work.nc_lvq_update
      generic map (
        DIMENSIONS => DIMENSIONS,
        PROTOTYPES => PROTOTYPES,
        WIDTH      => WIDTH
      )
      port map (
        clk             => clk,
        rst             => rst,
        last_dimension  => settings.last_dimension(dimension_t'range),
        margin          => settings.margin,
        step            => settings.step,
        in_valid        => valid_at(2),
        in_first        => candidate_first_q,
        in_right        => candidate_right_q,
        in_prototype    => candidate_tag_q(prototype_t'range),
        in_distance     => candidate_distance_q,
        start           => update_start,
        winner          => out_prototype,
        done            => update_done,
        moved           => moved,
        prototype       => update_prototype,
        read_dimension  => update_read_dimension,
        sample_feature  => feature_q,
        entry_feature   => entry_feature,
        write           => update_write,
        write_dimension => update_write_dimension,
        write_data      => update_wdata
      );

  else generate
    update_done            <= '0';
    moved                  <= (others => '0');
    update_prototype       <= (others => '0');
    update_read_dimension  <= (others => '0');
    update_write           <= '0';
    update_write_dimension <= (others => '0');
    update_wdata           <= (others => '0');
  end generate g_learn;

end architecture rtl;
