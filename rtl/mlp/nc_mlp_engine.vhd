-- SPDX-License-Identifier: Apache-2.0
-- A multilayer perceptron on plain valid/ready streams of 16-bit words. The next sample streams in
-- while this one runs, and starts while this one's outputs are still being made. After a training
-- sample, both its result and the next sample wait for the weight update.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_engine is
  generic (
    SIZES      : sizes_t;
    WEIGHT_W   : positive;
    VALUE_FRAC : positive;
    INIT       : string -- see init_words
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    -- These change only while no sample is inside. A read is answered within READ_CYCLES.
    settings : in    settings_t;
    request  : in    access_t;
    rdata    : out   std_logic_vector(WEIGHT_W - 1 downto 0);

    -- A label, any targets, and then the features.
    in_valid  : in    std_logic;
    in_ready  : out   std_logic;
    in_data   : in    std_logic_vector(FIELD_W - 1 downto 0);
    in_last   : in    std_logic;
    in_status : in    status_t; -- with in_last

    out_valid : out   std_logic;
    out_ready : in    std_logic;
    out_data  : out   std_logic_vector(FIELD_W - 1 downto 0);
    out_last  : out   std_logic
  );
end entity nc_mlp_engine;

architecture rtl of nc_mlp_engine is

  constant LANES   : positive := SIZES.lanes;
  constant VALUE_W : positive := VALUE_INT + VALUE_FRAC;

  -- A lane's term is a neuron's sum, or weight * delta. A total is a term, or all of a layer's
  -- weight * delta, less a weight's fraction bits.
  constant SUM_W   : positive := WEIGHT_W + VALUE_W - 1 + count_w(maximum(SIZES.inputs, SIZES.hidden));
  constant TERM_W  : positive := maximum(SUM_W, 2 * WEIGHT_W);
  constant ERROR_W : positive := 2 * WEIGHT_W + index_w(widest_layer(SIZES));
  constant TOTAL_W : positive := maximum(SUM_W, ERROR_W) - (WEIGHT_W - WEIGHT_INT);

  subtype value_t is signed(VALUE_W - 1 downto 0);

  subtype delta_t is signed(STRIDE_INT + WEIGHT_W - 1 downto 0);

  subtype address_t is unsigned(address_w(SIZES) - 1 downto 0);

  type ops_t is array (SUMMED downto 1) of op_t;

  type addresses_t is array (SUMMED downto 1) of address_t;

  type slopes_t is array (SUMMED downto FETCHED) of slope_t;

  type deltas_t is array (LANES - 1 downto 0) of delta_t;

  signal buffer_valid : std_logic;
  signal held         : std_logic;
  signal held_label   : label_t;
  signal held_status  : status_t;
  signal discard      : std_logic;
  signal feature      : value_t;

  signal op               : op_t;
  signal op_at            : ops_t;
  signal address          : address_t;
  signal address_at       : addresses_t;
  signal source           : column_t;
  signal hidden_layer     : layer_t;
  signal hidden_value     : value_t;
  signal hidden_slope     : slope_t;
  signal slope_at         : slopes_t;
  signal fetched_input_q  : value_t; -- one of these two is zero
  signal fetched_hidden_q : value_t;
  signal fetched_value    : value_t;
  signal operands_valid   : std_logic;
  signal multiplied_delta : delta_t;
  signal deltas_q         : deltas_t;

  signal weights       : std_logic_vector(LANES * WEIGHT_W - 1 downto 0);
  signal updated       : std_logic_vector(weights'range);
  signal terms         : std_logic_vector(LANES * TERM_W - 1 downto 0);
  signal adding        : std_logic;
  signal sums_closing  : std_logic;
  signal terms_closing : std_logic; -- a register, since it clears every lane's sum
  signal picking       : std_logic;
  signal picks         : std_logic_vector(LANES - 1 downto 0);

  signal total        : signed(TOTAL_W - 1 downto 0);
  signal total_error  : std_logic;
  signal total_layer  : layer_t;
  signal total_neuron : neuron_t;
  signal total_slope  : slope_t;

  signal layers_done   : layer_t;
  signal neurons_done  : neuron_t;
  signal outputs_done  : std_logic;
  signal winner        : neuron_t;
  signal coming_neuron : neuron_t;
  signal output_valid  : std_logic;
  signal output_neuron : neuron_t;
  signal output_value  : value_t;
  signal output_target : value_t;

  signal result_due    : std_logic;
  signal result_status : status_t;
  signal result_sent   : std_logic;

begin

  hidden_layer   <= op.layer - 1;
  operands_valid <= op_at(OPERANDS).forward or op_at(OPERANDS).backward or op_at(OPERANDS).update;
  adding         <= op_at(MULTIPLIED).forward or op_at(MULTIPLIED).backward;
  sums_closing   <= op_at(MULTIPLIED).forward and op_at(MULTIPLIED).last;
  result_sent    <= out_valid and out_ready and out_last;

  -- The bias is the weight of a constant 1.
  fetched_value <= fetched_input_q or fetched_hidden_q or
                   (to_signed(2 ** VALUE_FRAC, VALUE_W) and (value_t'range => op_at(FETCHED).first));

  p_stages : process (clk) is
  begin
    if rising_edge(clk) then
      op_at      <= op_at(SUMMED - 1 downto 1) & op;
      address_at <= address_at(SUMMED - 1 downto 1) & address;
      slope_at   <= slope_at(SUMMED - 1 downto FETCHED) & hidden_slope;

      terms_closing <= (op_at(OPERANDS).forward and op_at(OPERANDS).last) or op_at(OPERANDS).backward;

      -- A block RAM's output leaves no time for a multiplexer, so each has a register of its own.
      fetched_input_q  <= feature when op_at(1).first = '0' and op_at(1).layer = 0 else (others => '0');
      fetched_hidden_q <= hidden_value when op_at(1).first = '0' and op_at(1).layer /= 0 else (others => '0');

      if (op_at(MULTIPLIED).load_delta = '1' or op_at(MULTIPLIED).load_stride = '1') then
        for lane in 1 to LANES - 1 loop
          deltas_q(lane - 1) <= deltas_q(lane);
        end loop;
        deltas_q(LANES - 1) <= multiplied_delta;
      end if;

      if (rst = '1') then
        terms_closing <= '0';
        for stage in op_at'range loop
          op_at(stage).forward  <= '0';
          op_at(stage).backward <= '0';
          op_at(stage).update   <= '0';
        end loop;
      end if;
    end if;
  end process p_stages;

  g_targets : if SIZES.targets = 1 generate

    u_targets : entity work.nc_mlp_targets
      generic map (
        OUTPUTS => SIZES.outputs,
        VALUE_W => VALUE_W
      )
      port map (
        clk          => clk,
        rst          => rst,
        settings     => settings,
        in_valid     => in_valid,
        in_ready     => in_ready,
        in_data      => in_data,
        in_last      => in_last,
        buffer_valid => buffer_valid,
        held         => held,
        discard      => discard,
        neuron       => coming_neuron,
        target       => output_target
      );

  else generate
    buffer_valid  <= in_valid;
    output_target <= (others => '0');
  end generate g_targets;

  u_samples : entity work.nc_sample_buffer
    generic map (
      FEATURES => SIZES.inputs,
      WIDTH    => VALUE_W
    )
    port map (
      clk         => clk,
      rst         => rst,
      in_valid    => buffer_valid,
      in_ready    => in_ready,
      in_data     => in_data,
      in_last     => in_last,
      in_status   => in_status,
      held        => held,
      held_label  => held_label,
      held_status => held_status,
      index       => source(index_w(SIZES.inputs) - 1 downto 0),
      feature     => feature,
      discard     => discard
    );

  u_sequencer : entity work.nc_mlp_sequencer
    generic map (
      SIZES => SIZES
    )
    port map (
      clk           => clk,
      rst           => rst,
      settings      => settings,
      held          => held,
      held_label    => held_label,
      held_status   => held_status,
      discard       => discard,
      layers_done   => layers_done,
      neurons_done  => neurons_done,
      outputs_done  => outputs_done,
      op            => op,
      address       => address,
      source        => source,
      result_due    => result_due,
      result_status => result_status,
      result_sent   => result_sent
    );

  u_weights : entity work.nc_mlp_weights
    generic map (
      SIZES    => SIZES,
      WEIGHT_W => WEIGHT_W,
      INIT     => INIT
    )
    port map (
      clk            => clk,
      request        => request,
      rdata          => rdata,
      address        => address,
      weights        => weights,
      update         => op_at(SUMMED).update,
      update_address => address_at(SUMMED),
      updated        => updated
    );

  g_lane : for lane in 0 to LANES - 1 generate
    signal weight : signed(WEIGHT_W - 1 downto 0);
    signal pick   : std_logic;
    signal term   : signed(TERM_W - 1 downto 0);
    signal moved  : signed(WEIGHT_W - 1 downto 0);
  begin
    weight <= signed(weights((lane + 1) * WEIGHT_W - 1 downto lane * WEIGHT_W));
    pick   <= picks(lane) or op_at(SUMMED).backward;

    u_lane : entity work.nc_mlp_lane
      generic map (
        WEIGHT_W   => WEIGHT_W,
        VALUE_FRAC => VALUE_FRAC,
        TERM_W     => TERM_W
      )
      port map (
        clk               => clk,
        rst               => rst,
        fetched_backward  => op_at(FETCHED).backward,
        fetched_update    => op_at(FETCHED).update,
        fetched_weight    => weight,
        fetched_value     => fetched_value,
        fetched_delta     => deltas_q(lane),
        operands_valid    => operands_valid,
        multiplied_add    => adding,
        multiplied_close  => terms_closing,
        multiplied_update => op_at(MULTIPLIED).update,
        summed_weight     => moved,
        summed_pick       => pick,
        offered_term      => term
      );

    terms((lane + 1) * TERM_W - 1 downto lane * TERM_W)       <= std_logic_vector(term);
    updated((lane + 1) * WEIGHT_W - 1 downto lane * WEIGHT_W) <= std_logic_vector(moved);
  end generate g_lane;

  u_totals : entity work.nc_mlp_totals
    generic map (
      SIZES    => SIZES,
      WEIGHT_W => WEIGHT_W,
      TERM_W   => TERM_W,
      TOTAL_W  => TOTAL_W
    )
    port map (
      clk            => clk,
      rst            => rst,
      summed_forward => picking,
      summed_op      => op_at(SUMMED),
      summed_slope   => slope_at(SUMMED),
      offered_terms  => terms,
      total          => total,
      total_error    => total_error,
      total_layer    => total_layer,
      total_neuron   => total_neuron,
      total_slope    => total_slope
    );

  u_neurons : entity work.nc_mlp_neurons
    generic map (
      SIZES      => SIZES,
      VALUE_FRAC => VALUE_FRAC,
      TOTAL_W    => TOTAL_W
    )
    port map (
      clk           => clk,
      rst           => rst,
      settings      => settings,
      closing       => sums_closing,
      picking       => picking,
      picks         => picks,
      total         => total,
      layers_done   => layers_done,
      neurons_done  => neurons_done,
      outputs_done  => outputs_done,
      winner        => winner,
      coming_neuron => coming_neuron,
      output_valid  => output_valid,
      output_neuron => output_neuron,
      output_value  => output_value,
      hidden_layer  => hidden_layer,
      hidden_neuron => source(neuron_t'range),
      hidden_value  => hidden_value,
      hidden_slope  => hidden_slope
    );

  u_deltas : entity work.nc_mlp_deltas
    generic map (
      SIZES      => SIZES,
      WEIGHT_W   => WEIGHT_W,
      VALUE_FRAC => VALUE_FRAC,
      TOTAL_W    => TOTAL_W
    )
    port map (
      clk              => clk,
      settings         => settings,
      sample_label     => held_label,
      coming_neuron    => coming_neuron,
      output_valid     => output_valid,
      output_neuron    => output_neuron,
      output_value     => output_value,
      output_target    => output_target,
      total            => total,
      total_error      => total_error,
      total_layer      => total_layer,
      total_neuron     => total_neuron,
      total_slope      => total_slope,
      op               => op,
      fetched_op       => op_at(FETCHED),
      multiplied_delta => multiplied_delta
    );

  u_report : entity work.nc_mlp_report
    generic map (
      OUTPUTS => SIZES.outputs,
      VALUE_W => VALUE_W
    )
    port map (
      clk           => clk,
      rst           => rst,
      output_valid  => output_valid,
      output_neuron => output_neuron,
      output_value  => output_value,
      start         => result_due,
      status        => result_status,
      winner        => winner,
      out_valid     => out_valid,
      out_ready     => out_ready,
      out_data      => out_data,
      out_last      => out_last
    );

end architecture rtl;
