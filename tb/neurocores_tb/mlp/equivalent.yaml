# Why each mutant is believed equivalent, written by a language model. See docs/signoff/mutation.md.
- key: f50d21e217e6
  line: level_q - OUT_CHUNKS when pop = '1' else
  change: $sub A[0] stuck at 1 (u_shell.u_frame_in.u_gearbox.level_q[0])
  why: >-
    The difference is taken only when a beat leaves. With beats and words of one size, level_q is
    then 1.
- key: 886dfe3d5076
  line: elsif (address = REG_BUSY_CYCLES) then
  change: $eq Y[0] stuck at 1
  why: >-
    It changes rdata only for an address above busy_cycles. Either a `built` register overwrites it,
    or the access is an error, whose data the slave zeroes.
- key: 8b7ebcc5e632
  line: so_far := so_far and value(i) = '0';
  change: $and Y[0] stuck at 0
  why: >-
    This is the lower bound of the settings, so for_words_q is now set for the shell's own addresses
    too. Those never raise bus_start, and the shell answers them itself.
- key: ebdccfe5ed3f
  line: so_far := so_far and value(i) = '0';
  change: $and Y[0] inverted (towards u_regs.layer_fits_q[2])
  why: >-
    It is the room of layer 2 as a hidden layer. With fewer than three layers in use that layer is
    not checked, and more than three do not fit this build.
- key: 0cb3dbfc4424
  line: if (address = i) then
  change: $mux A[3] inverted (u_regs.u_settings.rdata[3])
  why: >-
    A reaches rdata only at addresses 6 and 7. No setting is there, so for_words_q is low and rdata
    is not passed on.
- key: cf0269cb8d9a
  line: settings.last_neurons(layer) <= resize(neurons(NEURON_W - 1 downto 0) - 1, neuron_t'length);
  change: $sub Y[1] stuck at 0 (towards u_engine.u_sequencer.settings_last_neurons[28])
  why: >-
    It is the size of layer 3, which this build of three layers never reaches.
- key: 3f3668a3478c
  line: if rising_edge(clk) then
  change: $dff Q[18] inverted while bit 23 is 1 (u_engine.u_sequencer.settings_last_neurons[29])
  why: >-
    It is the size of layer 3, which this build of three layers never reaches.
- key: f6e06fc1bd1d
  line: elsif (total_error = '1') then
  change: $mux A[1] inverted while bit 3 is 0 (u_engine.u_deltas.address_at[1])
  why: >-
    A is taken when there is no error to store. The address goes on beside a low valid bit, and
    nothing is written.
