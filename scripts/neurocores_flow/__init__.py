# SPDX-License-Identifier: Apache-2.0
"""The command line, tool set-up and simulation flow."""
