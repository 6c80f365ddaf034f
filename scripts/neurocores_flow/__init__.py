"""The command line, tool set-up and simulation flow."""
