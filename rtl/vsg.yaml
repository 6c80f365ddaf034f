# VHDL style: vsg's defaults, but for these. `vsg -c rtl/vsg.yaml --fix -f FILE` applies it.
rule:
  # Generics and constants are upper case, as parameters are in SystemVerilog.
  constant_004: {case: upper}
  generic_007: {case: upper}
  generic_map_002: {case: upper}
  # Blocks are instantiated as entities, with no component to keep in step.
  instantiation_034: {method: entity}
  instantiation_036: {disable: true}
  # A register of a model starts from its init file.
  signal_007: {disable: true}
  variable_007: {disable: true}
  # Clocks are written `rising_edge(clk)`, with no parentheses round it.
  if_002: {disable: true}
  # No blank lines inside and round each statement: a process should fit a screen.
  if_030: {disable: true}
  if_031: {disable: true}
  loop_statement_200: {disable: true}
  loop_statement_201: {disable: true}
  loop_statement_202: {disable: true}
  loop_statement_203: {disable: true}
  process_021: {disable: true}
  process_022: {disable: true}
  process_023: {disable: true}
  process_026: {disable: true}
  process_027: {disable: true}
  subprogram_body_201: {disable: true}
  subprogram_body_202: {disable: true}
  subprogram_body_203: {disable: true}
  subprogram_body_204: {disable: true}
  subtype_200: {disable: true}
  subtype_201: {disable: true}
  # Blank lines group the ports.
  port_001: {disable: true}
  entity_202: {disable: true}
  port_map_200: {disable: true}
  # A short function's parameters stay on its line.
  function_019: {disable: true}
  length_001: {length: 120, severity: Error}
