# SPDX-License-Identifier: Apache-2.0
"""From a failed test to the stage that went wrong, in words and in GTKWave."""
